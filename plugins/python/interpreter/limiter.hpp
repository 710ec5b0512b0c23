// Stops a script that runs too long.
#pragma once

#include <polymote/script_engine.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "interpreter/interpreter.hpp"

namespace polymote::python {

/// Use it with the GIL held. The interrupting thread shares ownership, since it may wait long for the GIL.
class Limiter : public std::enable_shared_from_this<Limiter> {
 public:
  /// Lets an interrupt into the C code that looks for signals, such as `**` on integers and regular expressions. That
  /// works on Python's first thread only, so call it there. It leaves the process's signals as they were.
  static void interrupt_native_calls();

  explicit Limiter(pm_context& context) : context_(context) {}

  /// Starts or stops the time limit and the host's interrupts. Stop them before this is destroyed.
  void watch(bool on);

  /// Whether any run has been interrupted.
  bool has_stopped() const { return has_stopped_; }

  /// Errors name lines of these files only.
  void add_file(std::string path) { files_.insert(std::move(path)); }

  /// Runs the script's code. If that is interrupted, this throws ScriptError in place of whatever else it threw.
  template <class Work>
  void run(Work&& work) {
    thread_ = PyThreadState_Get();
    try {
      std::forward<Work>(work)();
    } catch (...) {
      if (!stopped_at_) {
        thread_ = nullptr;
        throw;
      }
    }
    thread_ = nullptr;
    if (stopped_at_) finish_stop();
  }

 private:
  static PyObject* on_signal(PyObject* module, PyObject* arguments);

  void interrupt();
  void stop();
  ScriptError describe_running() const;
  [[noreturn]] void finish_stop();

  pm_context& context_;
  PyThreadState* thread_ = nullptr;  // while the script runs
  std::optional<ScriptError> stopped_at_;
  bool has_stopped_ = false;
  std::set<std::string> files_;
  std::atomic<bool> interrupting_ = false;
};

}  // namespace polymote::python
