#include "tools/conformance/script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/files/files.hpp"
#include "common/text/text.hpp"
#include "runtime/script/plugins.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_calls = 500;

std::vector<uint32_t> lines_with(std::string_view word, const fs::path& file) {
  const std::string text = text_of(file);
  std::vector<uint32_t> lines;
  std::string_view rest = text;
  for (uint32_t line = 1; !rest.empty(); ++line) {
    if (take_line(rest).find(word) != std::string_view::npos) lines.push_back(line);
  }
  if (lines.empty()) {
    fail(fmt::format("the word {} in {}", word, file.filename().string()), "there is none",
         "Put it in a comment, on the line that docs/reference/conformance.md names.");
  }
  return lines;
}

[[noreturn]] void fail_for_throwing(std::string_view entry, const std::exception& fault) {
  fail(fmt::format("`{}` to return", entry), fmt::format("it threw an exception: {}", fault.what()),
       "Let no exception cross the C boundary: report it, and return a failure.");
}

}  // namespace

std::string describe(const Diagnostic& diagnostic) {
  return fmt::format("{}: {}", to_string(Location{fs::path(diagnostic.where.file).filename(), diagnostic.where.line}),
                     printable(diagnostic.message, 300));
}

/// While this lives, the host is in a call for the script.
class Script::CallScope {
 public:
  CallScope(Script& script, std::string_view activity) : script_(script) {
    script.test_.begin(fmt::format("{} {}", activity, script.name_));
    script.caller_ = std::this_thread::get_id();
  }
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() { script_.caller_ = std::thread::id(); }

 private:
  Script& script_;
};

Script::Script(TestContext& test, fs::path file, const Variation& variation)
    : pm_context{},
      environment(variation),
      test_(test),
      file_(std::move(file)),
      name_(file_.filename()),
      newer_host_(variation.newer_host) {
  offer_services();
}

void Script::offer_services() {
  size = sizeof(pm_context) + (newer_host_ ? sizeof(void*) : 0);
  read_source = [](pm_context* context, const char* path, size_t* length, const char** error) -> const char* {
    Script& script = of(context);
    script.note_use("read_source");
    try {
      const std::string& text = script.source(path);
      *length = text.size();
      return text.c_str();
    } catch (const std::exception& fault) {
      *error = (script.read_error_ = fault.what()).c_str();
      return nullptr;
    }
  };
  report = [](pm_context* context, const pm_diagnostic* diagnostic) {
    const auto text = [](const char* given) { return std::string(given == nullptr ? "" : given); };
    Script& script = of(context);
    script.note_use("report");
    if (diagnostic->severity == PM_WARNING) return;
    const std::string file = diagnostic->file == nullptr ? script.file_.string() : diagnostic->file;
    script.errors.push_back(
        {Severity::error, {file, diagnostic->line}, text(diagnostic->message), text(diagnostic->stack)});
  };
  print = [](pm_context* context, const char* text, size_t length) {
    of(context).note_use("print");
    of(context).printed.append(text, length);
  };
  set_interrupt = [](pm_context* context, void (*stop)(void*), void* self) {
    Script& script = of(context);
    script.note_use("set_interrupt");
    const std::lock_guard lock(script.interrupt_lock_);
    script.interrupt_ = stop;
    script.interrupt_self_ = self;
  };
}

void Script::note_use(std::string_view service) {
  const std::thread::id caller = caller_;
  if (caller == std::this_thread::get_id() || misuses.size() >= most_calls) return;
  misuses.push_back(fmt::format("{} was called {}", service,
                                caller == std::thread::id() ? "outside any call for " + name_ : "on another thread"));
}

const std::string& Script::source(const fs::path& path) {
  const fs::path file = fs::absolute(resolve_path(path)).lexically_normal();
  if (const auto found = sources_.find(file); found != sources_.end()) return found->second;
  const fs::path relative = file.lexically_relative(file_.parent_path().lexically_normal());
  if (relative.empty() || *relative.begin() == "..") {
    throw Error({}, fmt::format("'{}' is outside the script's folder", path.string()));
  }
  std::string text = read_text(file);
  return sources_[file] = on_read ? on_read(file, std::move(text)) : std::move(text);
}

const char* Script::receive(HostCall& call, pm_value* result) {
  note_use("a host function");
  call.row = __atomic_load_n(&row, __ATOMIC_RELAXED);
  const char* const refusal = on_call ? on_call(call) : nullptr;
  if (calls.size() < most_calls) calls.push_back(call);
  result->number = call.result;
  return refusal;
}

bool Script::try_load() {
  if (script_) return true;
  IScriptEngine& loader = engine != nullptr ? *engine : test_.engine();
  const CallScope scope(*this, "loading");
  try {
    script_ = loader.load(file_.c_str(), environment.table(), *this);
  } catch (const PluginFailed&) {
    return false;
  } catch (const std::exception& fault) {
    fail_for_throwing("load", fault);
  }
  return true;
}

bool Script::try_call(std::string_view callback, size_t rows, const std::vector<const pm_column*>& arguments) {
  if (!try_load()) return false;
  if (!defines(callback)) {
    fail(fmt::format("{} to define {}", name_, callback), "`defines` says that it does not",
         "Find each callback by its name in the environment, and answer `defines` by its index there.");
  }
  const struct {
    pm_batch batch;
    void* future;
  } padded{{newer_host_ ? sizeof(padded) : sizeof(pm_batch), environment.callback(callback), rows, arguments.data()},
           nullptr};
  const CallScope scope(*this, fmt::format("calling {} of", callback));
  __atomic_store_n(&row, 0, __ATOMIC_RELAXED);
  try {
    script_->call(padded.batch);
  } catch (const PluginFailed&) {
    return false;
  } catch (const std::exception& fault) {
    fail_for_throwing("call", fault);
  }
  return true;
}

bool Script::try_step(Cells& cells, double k) {
  const pm_column column{&k, 0};
  return try_call("step", cells.size(), {cells.columns(), &column});
}

void Script::fail_to(std::string_view work) const {
  fail(script_ ? fmt::format("{} of {} to succeed", work, name_) : name_ + " to load",
       errors.empty() ? "it failed, and no error was reported" : "it failed with " + describe(errors.back()));
}

void Script::load() {
  if (!try_load()) fail_to("loading");
}

void Script::call(std::string_view callback, size_t rows, const std::vector<const pm_column*>& arguments) {
  if (!try_call(callback, rows, arguments)) fail_to(callback);
}

void Script::step(Cells& cells, double k) {
  if (!try_step(cells, k)) fail_to("step");
}

void Script::tune(double k) {
  const pm_column column{&k, 0};
  call("tune", 1, {&column});
}

void Script::unload() {
  if (!script_) return;
  const CallScope scope(*this, "destroying");
  script_.reset();
}

bool Script::defines(std::string_view callback) {
  load();
  const CallScope scope(*this, "calling `defines` of");
  return script_->defines(environment.callback(callback));
}

const void* Script::extension(const char* id) {
  load();
  const CallScope scope(*this, "calling `extension` of");
  return script_->extension(id);
}

void Script::expect_step_to_fail(Cells& cells, std::string_view why) {
  if (try_step(cells)) fail(fmt::format("an error, since {}", why), name_ + " loaded, and step succeeded");
}

void Script::expect_step_to_fail(double u, std::string_view why) {
  Cells cells(environment, {u});
  expect_step_to_fail(cells, why);
}

const Diagnostic& Script::error() const {
  if (errors.empty()) {
    fail("the error to be reported", "the plugin failed without a word",
         "Call the context's `report` before `load` returns NULL or `call` returns false.");
  }
  return errors.back();
}

void Script::expect_error_at(const fs::path& file, std::string_view word) const {
  const std::vector<uint32_t> lines = lines_with(word, file);
  const Diagnostic& last = error();
  const auto is_there = [&](const Diagnostic& fault) {
    std::error_code ignored;
    return fs::equivalent(fault.where.file, file, ignored) && std::ranges::count(lines, fault.where.line) > 0;
  };
  if (std::ranges::any_of(errors, is_there)) return;
  const bool misplaced = fs::path(last.where.file).filename() == file.filename() && last.where.file != file.string();
  fail(fmt::format("an error at {}:{}", misplaced ? file.string() : file.filename().string(), fmt::join(lines, " or ")),
       misplaced ? fmt::format("its file is '{}'", printable(last.where.file, 300)) : "it is at " + describe(last));
}

bool Script::interruptible() {
  const std::lock_guard lock(interrupt_lock_);
  return interrupt_ != nullptr;
}

void Script::interrupt() {
  const std::lock_guard lock(interrupt_lock_);
  if (interrupt_ != nullptr) interrupt_(interrupt_self_);
}

void require_sound(TestContext& test, const fs::path& file) {
  Script script(test, file);
  Cells cells(script.environment, {1});
  script.step(cells);
}

}  // namespace polymote::conformance
