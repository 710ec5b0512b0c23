#include "runtime/api/options.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "common/text/names.hpp"

namespace polymote::api {
namespace {

namespace fs = std::filesystem;

constexpr double longest_advance = 3600;

fs::path find_own_plugins() {
  static const char anchor = 0;
  Dl_info library{};
  if (dladdr(&anchor, &library) == 0) return {};
  std::error_code error;
  const fs::path file = fs::canonical(library.dli_fname, error);
  return error ? fs::path() : file.parent_path() / "polymote";
}

// Found as the library loads: its name may be relative, and the game may change folder before it makes a host.
const fs::path own_plugins = find_own_plugins();

void require(bool holds, const std::string& complaint) {
  if (!holds) throw std::invalid_argument("polymote::HostOptions: " + complaint);
}

std::vector<ExternalFunction> external_functions(const std::vector<GameFunction>& functions, const Gate& gate) {
  require(functions.size() <= max_external_functions,
          fmt::format("there are over {} functions", max_external_functions));
  std::vector<ExternalFunction> external;
  std::set<std::string> names;
  for (const auto& [name, arguments, results, call] : functions) {
    try {
      check_identifier(name, {}, "function");
    } catch (const Error& error) {
      require(false, error.what());
    }
    require(names.insert(name).second, fmt::format("two functions are named '{}'", name));
    require(arguments <= PM_MAX_VALUES && results <= PM_MAX_VALUES,
            fmt::format("the function '{}' has over {} arguments or results", name, PM_MAX_VALUES));
    require(call != nullptr, fmt::format("the function '{}' has nothing to call", name));
    external.push_back({name, arguments, results, gate.outward(call)});
  }
  return external;
}

}  // namespace

RuntimeOptions runtime_options(const HostOptions& options, Gate& gate) {
  require(options.time_limit > 0, "time_limit must be above 0");
  require(options.max_advance > 0 && options.max_advance <= longest_advance,
          fmt::format("max_advance must be above 0, and at most {}", longest_advance));

  RuntimeOptions runtime{
      .plugin_folders = {options.plugin_folders.begin(), options.plugin_folders.end()},
      .threads = options.threads,
      .allow_trusted = options.allow_trusted,
      .report = [&gate](const Diagnostic& diagnostic) { gate.send(message_of(diagnostic)); },
      .print =
          [&gate](std::string_view text) {
            gate.send({.kind = Message::Kind::print, .text = std::string(text), .report = std::string(text)});
          },
      .time_limit = options.time_limit,
      .parallel_for = gate.outward(options.parallel_for),
      .functions = external_functions(options.functions, gate),
      .read_file = gate.outward(options.read_file)};
  if (!own_plugins.empty()) runtime.plugin_folders.push_back(own_plugins);
  runtime.open_gpu = []() -> std::shared_ptr<Gpu> {
    throw Error({}, "make a polymote::Renderer for this host before loading it");
  };
  runtime.stuck = [tell = options.on_stuck](const Diagnostic& stuck) {
    try {
      if (tell) tell(message_of(stuck));
    } catch (...) {  // this is the watchdog's thread, where nobody could catch it
    }
  };
  return runtime;
}

Tier tier_of(TierChoice choice) {
  switch (choice) {
    case TierChoice::interpreted: return Tier::interpreted;
    case TierChoice::vector: return Tier::vector;
    case TierChoice::jit: return Tier::jit;
    case TierChoice::gpu: return Tier::gpu;
    case TierChoice::automatic: break;
  }
  return Tier::automatic;
}

}  // namespace polymote::api
