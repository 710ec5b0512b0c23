// A game's pm_host_desc, as the runtime's options.
#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "common/text/names.hpp"
#include "runtime/api/host.hpp"
#include "runtime/platform/shared_library.hpp"

namespace polymote::api {
namespace {

namespace fs = std::filesystem;

// Found as the library loads: its name may be relative, and the game may change folder before it makes a host.
const fs::path own_folder = own_library_folder();

std::vector<ExternalFunction> external_functions(const pm_host_desc& desc, const ApiGuard& guard) {
  if (desc.function_count > max_external_functions) {
    refuse_argument(fmt::format("there are over {} functions", max_external_functions));
  }
  std::vector<ExternalFunction> external;
  std::set<std::string> names;
  for (const pm_game_function& function : read_descs(desc.functions, desc.function_count)) {
    const std::string name(read_string(function.name, "a function's name"));
    try {
      check_identifier(name, {}, "function");
    } catch (const Error& error) {
      refuse_argument(error.what());
    }
    if (!names.insert(name).second) refuse_argument(fmt::format("two functions are named '{}'", name));
    if (std::max(function.argument_count, function.result_count) > PM_MAX_VALUES) {
      refuse_argument(fmt::format("the function '{}' has over {} arguments or results", name, PM_MAX_VALUES));
    }
    if (function.call == nullptr) refuse_argument(fmt::format("the function '{}' has nothing to call", name));
    const auto call = [&guard, function](const double* arguments, double* results) {
      return guard.call_out(function.call, function.user, arguments, results);
    };
    external.push_back({name, function.argument_count, function.result_count, call});
  }
  return external;
}

FileSystem::Reader file_reader(const pm_host_desc& desc, const ApiGuard& guard) {
  if (desc.read_file == nullptr) return {};
  return [&guard, read = desc.read_file, user = desc.user](const std::string& path) -> std::optional<std::string> {
    size_t length = 0;
    const char* error = nullptr;
    if (const char* bytes = guard.call_out(read, user, path.c_str(), &length, &error)) return {{bytes, length}};
    if (error != nullptr) throw std::runtime_error(error);
    return std::nullopt;
  };
}

Threads::ParallelFor job_system(const pm_host_desc& desc, const ApiGuard& guard) {
  if (desc.parallel_for == nullptr) return {};
  return [&guard, spread = desc.parallel_for, user = desc.user](size_t jobs, Threads::Job job, void* data) {
    guard.call_out(spread, user, jobs, job, data);
  };
}

}  // namespace

RuntimeOptions runtime_options(const pm_host_desc& desc, ApiGuard& guard, bool with_own_plugins) {
  if (!(desc.time_limit >= 0)) refuse_argument("time_limit must be above 0");
  RuntimeOptions options{.threads = desc.threads,
                         .allow_trusted = !desc.no_trusted,
                         .report = [&guard](const Diagnostic& diagnostic) { guard.send(diagnostic); },
                         .print = [&guard](std::string_view text) { guard.print(text); },
                         .parallel_for = job_system(desc, guard),
                         .functions = external_functions(desc, guard),
                         .read_file = file_reader(desc, guard)};
  if (desc.time_limit > 0) options.time_limit = desc.time_limit;
  for (const pm_plugin* plugin : read_array(desc.plugins, desc.plugin_count)) {
    if (plugin == nullptr) refuse_argument("a plugin is NULL");
    options.static_plugins.push_back(plugin);
  }
  for (const char* path : read_array(desc.plugin_paths, desc.plugin_path_count)) {
    options.plugin_folders.emplace_back(read_string(path, "a plugin's path"));
  }
  if (with_own_plugins && !own_folder.empty()) options.plugin_folders.push_back(own_folder / "polymote");
  options.open_gpu = []() -> std::shared_ptr<Gpu> {
    throw Error({}, "make a polymote::Renderer or a pm_renderer for this host before loading it");
  };
  if (desc.on_stuck == nullptr) return options;
  options.stuck = [on_stuck = desc.on_stuck, user = desc.user](const Diagnostic& stuck) {
    const StoredMessage message(stuck, PM_ERROR_BAD_EFFECT);
    const pm_message view = message.view();
    on_stuck(user, &view);
  };
  return options;
}

}  // namespace polymote::api
