// One of the author's scripts under test: its environment, and a context that notes all that the plugin does with it.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "tools/conformance/cells.hpp"
#include "tools/conformance/test_context.hpp"

namespace polymote::conformance {

/// A call of `environment.probe` or `environment.judge`.
struct HostCall {
  std::string word = {};
  std::vector<double> numbers;
  double result = 0;
  size_t row = 0;
};

/// "sum.lua:3: message".
std::string describe(const Diagnostic& diagnostic);

class Script : private pm_context {
 public:
  /// Nothing is loaded yet, so that the check can set the hooks first.
  Script(TestContext& test, std::filesystem::path file, const Variation& variation = {});
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script() { unload(); }

  // A `try_` gives false if the plugin says that it failed, and the plain form fails the check. A call loads the script
  // if need be, so an error may come from either: languages differ on when they find one.
  bool try_load();
  void load();
  bool try_step(Cells& cells, double k = 3);
  void step(Cells& cells, double k = 3);
  bool try_call(std::string_view callback, size_t rows, const std::vector<const pm_column*>& arguments);
  void call(std::string_view callback, size_t rows, const std::vector<const pm_column*>& arguments);
  void tune(double k);
  void unload();

  bool defines(std::string_view callback);
  const void* extension(const char* id);

  /// Fails the check unless `step` fails. `why` ends the sentence "an error, since".
  void expect_step_to_fail(Cells& cells, std::string_view why);
  /// The same for one row, with this `u`.
  void expect_step_to_fail(double u, std::string_view why);
  /// The last error that the plugin reported. Fails the check if there is none.
  const Diagnostic& error() const;
  /// Fails the check unless an error was reported on a line of `file` that has the word.
  void expect_error_at(const std::filesystem::path& file, std::string_view word = "HERE") const;

  /// Whether the plugin has said how to stop this script. These two may be called from any thread.
  bool interruptible();
  void interrupt();

  const std::filesystem::path& file() const { return file_; }
  const std::string& name() const { return name_; }

  /// For the functions of the TestEnvironment.
  static Script& of(pm_context* context) { return *static_cast<Script*>(context); }
  const char* receive(HostCall& call, pm_value* result);

  TestEnvironment environment;
  IScriptEngine* engine = nullptr;  // the test's, if null
  /// Sees each HostCall, and may change its result. It returns null, or the message of an error.
  std::function<const char*(HostCall&)> on_call;
  /// May change what `read_source` gives.
  std::function<std::string(const std::filesystem::path&, std::string text)> on_read;

  std::vector<HostCall> calls;  // the first few hundred
  std::vector<Diagnostic> errors;
  std::string printed;
  std::vector<std::string> misuses;  // of the context: outside a call, or on another thread

 private:
  class CallScope;

  void offer_services();
  void note_use(std::string_view service);
  const std::string& source(const std::filesystem::path& path);
  [[noreturn]] void fail_to(std::string_view work) const;

  TestContext& test_;
  std::filesystem::path file_;
  std::string name_;
  bool newer_host_;
  std::map<std::filesystem::path, std::string> sources_;
  std::string read_error_;
  std::atomic<std::thread::id> caller_;
  std::mutex interrupt_lock_;
  void (*interrupt_)(void* self) = nullptr;
  void* interrupt_self_ = nullptr;
  std::unique_ptr<IScript> script_;
};

/// Fails the check unless the script works in the unvaried environment. Without that, its failing in a varied one would
/// show nothing.
void require_sound(TestContext& test, const std::filesystem::path& file);

}  // namespace polymote::conformance
