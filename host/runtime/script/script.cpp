#include "runtime/script/script.hpp"

#include <fmt/format.h>
#include <polymote/ext/draft/fields.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "runtime/asset/rotation.hpp"
#include "runtime/platform/shared_library.hpp"
#include "runtime/script/lint/missing_game.hpp"

namespace polymote {
namespace {

constexpr double longest_pause = 60;  // seconds; pm_context::set_interrupt promises it

}  // namespace

Plugin& plugin_for(Runtime& runtime, FileSystem& files, const std::filesystem::path& script, const Location& named_at) {
  const std::string name = script.filename().string();
  Plugin* const plugin = runtime.plugins.for_script(script);
  if (plugin == nullptr) {
    throw Error(named_at, fmt::format("no plugin runs '{}'; {}", name, runtime.plugins.describe()));
  }
  if (plugin->trusted() && !runtime.options.allow_trusted) {
    throw Error(named_at,
                fmt::format("'{}' is {} code, which can reach files and the network, and --no-trusted refuses that",
                            name, plugin->language()));
  }
  files.check_links(script, named_at);
  std::error_code ignored;
  if (!files.holds(script) && !exists(script, ignored)) {
    throw Error(named_at, fmt::format("the script '{}' does not exist", script.string()));
  }
  return *plugin;
}

Script::Script(Plugin& plugin, std::filesystem::path file, const pm_environment& environment, Runtime& runtime,
               std::shared_ptr<FileSystem> files, RandomKey<uint32_t> key, SearchPath paths,
               std::shared_ptr<const FunctionTable> emitter_functions)
    : CallContext{},
      file_(std::move(file)),
      environment_(environment),
      emitter_functions_(std::move(emitter_functions)),
      options_(runtime.options),
      files_(std::move(files)),
      paths_(std::move(paths)),
      watched_(runtime.watchdog, file_.string(), row) {
  offer_services();
  IScriptEngine& engine = plugin.engine();  // starting a runtime does not count towards the script's time limit
  if (plugin.native()) library_ = files_->library(file_);
  if (library_) check_shared_library(file_, *library_);
  begin(key, nullptr);
  try {
    const Watchdog::Call watch(watched_);
    script_ = engine.load(file_.c_str(), environment, *this);
  } catch (const PluginFailed&) {
    throw Error(take_error());
  }
  if (watched_.overran()) {
    Diagnostic error = take_error();
    unload();
    throw Error(std::move(error));
  }
  watched_.end_wait();
  top_level_drew_ = has_drawn();
  step_ = extension(PM_EXT_STEP, &pm_step::begin);
  compile_ = extension(PM_EXT_COMPILE, &pm_compile::entry, &pm_compile::get, &pm_compile::keys, &pm_compile::graph,
                       &pm_compile::release);
  if (compile_ != nullptr) {
    guards_ = extension(PM_EXT_GUARDS, &pm_guards::read, &pm_guards::version);
    variables_ = extension(PM_EXT_VARIABLES, &pm_variables::set, &pm_variables::can_set, &pm_variables::make,
                           &pm_variables::symbol_role, &pm_variables::read_globals, &pm_variables::reaches_outside);
  }
  shared_ = extension(PM_EXT_SHARED_STATE, &pm_shared_state::changes);
}

Script::~Script() {
  const bool told = watched_.overran();
  error_.reset();
  unload();
  if (told || (!error_ && !watched_.overran())) return;
  // The script's results are already complete, so an error while unloading is only a warning.
  Diagnostic late = take_error();
  late.severity = Severity::warning;
  diagnose(late);
}

void Script::unload() {
  sink = nullptr;
  begin({}, nullptr);  // a finaliser may draw, and the last batch's ids may be gone
  const Watchdog::Call watch(watched_);
  script_.reset();
}

void Script::offer_services() {
  size = sizeof(pm_context);
  read_source = [](pm_context* context, const char* path, size_t* length, const char** error) -> const char* {
    try {
      const std::string& text = of(context).source(path);
      *length = text.size();
      return text.c_str();
    } catch (const std::exception& fault) {
      *error = of(context).keep_message(fault.what());
      return nullptr;
    }
  };
  report = [](pm_context* context, const pm_diagnostic* diagnostic) { of(context).receive(*diagnostic); };
  print = [](pm_context* context, const char* text, size_t length) {
    Script& script = of(context);
    if (script.is_loading()) script.note_outside_call("its top-level code prints; remove the print");
    script.watched_.begin_wait(INFINITY);  // a pager may be holding the output up
    script.options_.print({text, length});
    script.watched_.end_wait();
  };
  set_interrupt = [](pm_context* context, void (*interrupt)(void*), void* self) {
    Watchdog::Subject& watched = of(context).watched_;
    watched.set_interrupt(interrupt, self);
    if (interrupt == nullptr) {
      watched.begin_wait(longest_pause);
    } else {
      watched.end_wait();
    }
  };
}

void Script::call(size_t callback, size_t count, const pm_column* const* arguments, RandomKey<uint32_t> key,
                  const int64_t* ids) {
  ++epoch_;
  begin(key, ids);
  try {
    const Watchdog::Call watch(watched_);
    if (!watched_.overran()) script_->call({sizeof(pm_batch), callback, count, arguments});
  } catch (const PluginFailed&) {
    throw Error(take_error());
  }
  if (watched_.overran()) throw Error(take_error());
}

void Script::call_extension(const std::function<bool()>& call) {
  ++epoch_;
  begin({}, nullptr);
  const bool succeeded = [&] {
    const Watchdog::Call watch(watched_);
    return !watched_.overran() && call();
  }();
  if (!succeeded || watched_.overran()) throw Error(take_error());
}

const char* Script::why_each_instance_loads() const {
  if (variables_ == nullptr) return "its plugin cannot write a script's variables";
  return top_level_outside_call_.empty() ? variables_->reaches_outside(variables_->self)
                                         : top_level_outside_call_.c_str();
}

bool Script::may_use(size_t record, size_t field) {
  const pm_fields* const fields = extension(PM_EXT_FIELDS, &pm_fields::uses);
  return fields == nullptr || fields->uses(fields->self, record, field);
}

bool Script::has_read(const FileSet& files) const {
  const auto is_among = [&](const auto& source) { return files.contains(normal_path(source.first)); };
  return !files.empty() && (files.contains(normal_path(file_)) || std::ranges::any_of(sources_, is_among));
}

const std::string& Script::source(const std::filesystem::path& path) {
  if (library_ && path == file_) return *library_;
  std::filesystem::path saved = files_->resolve(path);
  if (const auto found = sources_.find(saved); found != sources_.end()) return found->second;
  // `plugin_for` has checked the script itself, against the folder of the file that names it.
  if (saved != file_) saved = files_->find_helper(path, file_, paths_);
  return sources_.try_emplace(saved, files_->text(saved)).first->second;
}

void Script::receive(const pm_diagnostic& diagnostic) {
  const auto text = [](const char* given) { return std::string(given == nullptr ? "" : given); };
  Diagnostic received{diagnostic.severity == PM_WARNING ? Severity::warning : Severity::error,
                      {diagnostic.file == nullptr ? file_.string() : diagnostic.file, diagnostic.line},
                      text(diagnostic.message),
                      text(diagnostic.stack)};
  if (received.severity == Severity::warning) return diagnose(received);
  if (emitter_functions_) advise_on_rotation(received.message);
  // The last error is thrown when the plugin gives up, so the earlier ones go out first.
  if (error_) diagnose(*error_);
  error_ = std::move(received);
}

Diagnostic Script::take_error() {
  Diagnostic error =
      std::exchange(error_, std::nullopt)
          .value_or(Diagnostic{Severity::error, {file_.string()}, "the script failed, and its plugin did not say why"});
  if (watched_.overran()) error.message = watched_.message();
  if (emitter_functions_) error.message += advice_on_game(files_->quoted(error), *emitter_functions_);
  return error;
}

}  // namespace polymote
