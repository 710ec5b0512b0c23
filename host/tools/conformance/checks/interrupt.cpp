// Checks that the host can stop a script which does not return.
#include <fmt/format.h>

#include <chrono>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"
#include "tools/platform/system.hpp"

namespace polymote::conformance {
namespace {

using namespace std::chrono_literals;

void require_interruption(TestContext& test) {
  Script script(test, test.script("assign"));
  script.load();
  if (!script.interruptible()) skip("the plugin does not call set_interrupt, so nothing can stop its scripts");
}

/// Interrupts a script as the host's watchdog does, once it has gone into its loop on the thread that made this.
class Interrupter {
 public:
  Interrupter(TestContext& test, Script& script) : test_(test), script_(script) {
    script.on_call = [this](HostCall& call) -> const char* {
      call.result = script_.interruptible() ? 1 : 0;  // with 0 it does not loop
      if (call.result > 0) looping_ = true;
      return nullptr;
    };
    thread_ = std::jthread([this](const std::stop_token& returned) { interrupt_when_looping(returned); });
  }
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;
  ~Interrupter() { script_.on_call = nullptr; }

 private:
  // It goes by the script's own processor time, so that on a busy machine too the script has reached the loop's line.
  void interrupt_when_looping(const std::stop_token& returned) {
    const auto pause = [&] {
      std::this_thread::sleep_for(2ms);
      return !returned.stop_requested();
    };
    while (!looping_) {
      if (!pause()) return;
    }
    for (const double start = clock_.seconds(); clock_.seconds() - start < 0.01;) {
      if (!pause()) return;
    }
    test_.begin(fmt::format("interrupting the endless loop of {}", script_.name()));
    do {
      script_.interrupt();
    } while (pause());
    script_.interrupt();  // the host may be late with its last one
  }

  TestContext& test_;
  Script& script_;
  CpuClock clock_;
  std::atomic<bool> looping_ = false;
  std::jthread thread_;
};

void stop_step(TestContext& test, Script& script) {
  script.load();
  Cells cells(script.environment, {1});
  const size_t earlier = script.calls.size();
  const Interrupter interrupter(test, script);
  script.expect_step_to_fail(cells, "it was interrupted");
  if (script.calls.size() == earlier)
    fail("step to reach its loop", "it failed first, with " + describe(script.error()));
}

void stops(TestContext& test, std::string_view name) {
  require_interruption(test);
  Script script(test, test.script(name));
  stop_step(test, script);
}

void line(TestContext& test) {
  require_interruption(test);
  Script script(test, test.script("endless"));
  stop_step(test, script);
  script.expect_error_at(script.file());
}

void endless_top_level(TestContext& test) {
  require_interruption(test);
  Script script(test, test.script("endless"));
  test.engine();
  const Interrupter interrupter(test, script);
  const bool loaded = script.try_load();
  if (script.calls.empty()) {
    fail("the top-level code to reach its loop",
         loaded ? "it never called lab.probe" : "it failed first, with " + describe(script.error()));
  }
  if (script.calls.front().result == 0) fail("set_interrupt before the top-level code runs", "it came later");
  if (loaded) fail("`load` to fail, since it was interrupted", "it succeeded");
}

void others(TestContext& test) {
  require_interruption(test);
  Script earlier(test, test.script("assign"));
  earlier.load();
  Script stopped(test, test.script("endless"));
  stop_step(test, stopped);
  Script later(test, stopped.file());
  Cells cells(earlier.environment, {-1});
  earlier.step(cells);
  cells.expect("w", {-1}, "after another script was stopped");
  later.step(cells);
  cells.expect("w", {probe_of(-1.0)}, "in a new load of the script that was stopped");
}

void withdrawn(TestContext& test) {
  require_interruption(test);
  Script script(test, test.script("assign"));
  script.load();
  script.unload();
  if (script.interruptible()) fail("set_interrupt(NULL) before `destroy` returns", "the interrupt is still set");
  Script broken(test, test.edited("literal", ") ]"));
  if (!broken.try_load() && broken.interruptible()) {
    fail("set_interrupt(NULL) before a failed `load` returns", "the interrupt is still set");
  }
}

}  // namespace

std::vector<Check> interrupt_checks() {
  return {
      {"interrupt.callback", "Make the running call fail soon after `interrupt`, even in a loop that calls nothing.",
       [](TestContext& test) { stops(test, "endless"); }},
      {"interrupt.line", "Report an interruption as an error at the line that was running.", line},
      {"interrupt.top_level", "Call `set_interrupt` before the top-level code runs, and let it stop that code too.",
       endless_top_level},
      {"interrupt.stubborn", "Keep raising the interruption until the call has returned, whatever the script catches.",
       [](TestContext& test) { stops(test, "stubborn"); }},
      {"interrupt.others", "Stop only the script that is interrupted, even if `interrupt` comes just after its call.",
       others},
      {"interrupt.withdrawn", "Call `set_interrupt` with NULL in `destroy`, and in a `load` that fails.", withdrawn},
  };
}

}  // namespace polymote::conformance
