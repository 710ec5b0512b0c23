// Checks that the host can stop a script which does not return.
#include <fmt/format.h>
#include <pthread.h>

#include <chrono>
#include <ctime>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

using namespace std::chrono_literals;

void require_interruption(Trial& trial) {
  Script script(trial, trial.script("assign"));
  script.load();
  if (!script.interruptible()) skip("the plugin does not call set_interrupt, so nothing can stop its scripts");
}

/// Interrupts a script as the host's watchdog does, once it has gone into its loop on the thread that made this.
class Watch {
 public:
  Watch(Trial& trial, Script& script) : trial_(trial), script_(script) {
    pthread_getcpuclockid(pthread_self(), &clock_);
    script.on_call = [this](HostCall& call) -> const char* {
      call.result = script_.interruptible() ? 1 : 0;  // with 0 it does not loop
      if (call.result > 0) looping_ = true;
      return nullptr;
    };
    thread_ = std::jthread([this](const std::stop_token& returned) { patrol(returned); });
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { script_.on_call = nullptr; }

 private:
  std::chrono::nanoseconds processor_time() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  // It goes by the script's own processor time, so that on a busy machine too the script has reached the loop's line.
  void patrol(const std::stop_token& returned) {
    const auto pause = [&] {
      std::this_thread::sleep_for(2ms);
      return !returned.stop_requested();
    };
    while (!looping_) {
      if (!pause()) return;
    }
    for (const auto start = processor_time(); processor_time() - start < 10ms;) {
      if (!pause()) return;
    }
    trial_.begin(fmt::format("interrupting the endless loop of {}", script_.name()));
    do {
      script_.interrupt();
    } while (pause());
    script_.interrupt();  // the host may be late with its last one
  }

  Trial& trial_;
  Script& script_;
  clockid_t clock_{};
  std::atomic<bool> looping_ = false;
  std::jthread thread_;
};

void stop_step(Trial& trial, Script& script) {
  script.load();
  Cells cells(script.lab, {1});
  const size_t earlier = script.calls.size();
  const Watch watch(trial, script);
  script.expect_step_to_fail(cells, "it was interrupted");
  if (script.calls.size() == earlier)
    fail("step to reach its loop", "it failed first, with " + describe(script.error()));
}

void stops(Trial& trial, std::string_view name) {
  require_interruption(trial);
  Script script(trial, trial.script(name));
  stop_step(trial, script);
}

void line(Trial& trial) {
  require_interruption(trial);
  Script script(trial, trial.script("endless"));
  stop_step(trial, script);
  script.expect_error_at(script.file());
}

void endless_top_level(Trial& trial) {
  require_interruption(trial);
  Script script(trial, trial.script("endless"));
  trial.engine();
  const Watch watch(trial, script);
  const bool loaded = script.try_load();
  if (script.calls.empty()) {
    fail("the top-level code to reach its loop",
         loaded ? "it never called lab.probe" : "it failed first, with " + describe(script.error()));
  }
  if (script.calls.front().result == 0) fail("set_interrupt before the top-level code runs", "it came later");
  if (loaded) fail("`load` to fail, since it was interrupted", "it succeeded");
}

void others(Trial& trial) {
  require_interruption(trial);
  Script earlier(trial, trial.script("assign"));
  earlier.load();
  Script stopped(trial, trial.script("endless"));
  stop_step(trial, stopped);
  Script later(trial, stopped.file());
  Cells cells(earlier.lab, {-1});
  earlier.step(cells);
  cells.expect("w", {-1}, "after another script was stopped");
  later.step(cells);
  cells.expect("w", {probe_of(-1.0)}, "in a new load of the script that was stopped");
}

void withdrawn(Trial& trial) {
  require_interruption(trial);
  Script script(trial, trial.script("assign"));
  script.load();
  script.unload();
  if (script.interruptible()) fail("set_interrupt(NULL) before `destroy` returns", "the interrupt is still set");
  Script broken(trial, trial.edited("literal", ") ]"));
  if (!broken.try_load() && broken.interruptible()) {
    fail("set_interrupt(NULL) before a failed `load` returns", "the interrupt is still set");
  }
}

}  // namespace

std::vector<Check> interrupt_checks() {
  return {
      {"interrupt.callback", "Make the running call fail soon after `interrupt`, even in a loop that calls nothing.",
       [](Trial& trial) { stops(trial, "endless"); }},
      {"interrupt.line", "Report an interruption as an error at the line that was running.", line},
      {"interrupt.top_level", "Call `set_interrupt` before the top-level code runs, and let it stop that code too.",
       endless_top_level},
      {"interrupt.stubborn", "Keep raising the interruption until the call has returned, whatever the script catches.",
       [](Trial& trial) { stops(trial, "stubborn"); }},
      {"interrupt.others", "Stop only the script that is interrupted, even if `interrupt` comes just after its call.",
       others},
      {"interrupt.withdrawn", "Call `set_interrupt` with NULL in `destroy`, and in a `load` that fails.", withdrawn},
  };
}

}  // namespace polymote::conformance
