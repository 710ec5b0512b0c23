// Checks of the ABI's rules for threads.
#include <fmt/format.h>

#include <chrono>
#include <future>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

using namespace std::chrono_literals;

/// Runs the work on a new thread, which has ended when this returns.
void on_new_thread(const std::function<void()>& work) { std::async(std::launch::async, work).get(); }

void expect_results(const Cells& cells, std::string_view when) {
  cells.expect_of_u(
      "w", [](double u) { return probe_of(probe_of(u), 3.0); }, when);
}

void any(TestContext& test) {
  Script script(test, test.script("calls"));
  Cells first(script.environment, {1, 2});
  Cells second(script.environment, {3, 4});
  on_new_thread([&] { test.engine(); });
  on_new_thread([&] { script.load(); });
  on_new_thread([&] { script.step(first); });
  script.step(second);
  on_new_thread([&] { script.unload(); });
  on_new_thread([&] { test.stop_engine(); });
  expect_results(first, "on another thread than loaded the script");
  expect_results(second, "on the main thread, after other threads used the script");
}

void context(TestContext& test) {
  Script script(test, test.script("calls"));
  Cells cells(script.environment, {1, 2});
  script.step(cells);
  script.on_call = [](const HostCall&) { return "the probe broke"; };
  script.expect_step_to_fail(cells, "lab.probe returned a message");
  script.unload();
  test.stop_engine();
  if (script.misuses.empty()) return;
  fail("the context to be used only inside a call for its script, on that thread", script.misuses.front());
}

// One engine's script is held in a host function while the other's runs. A runtime with a global lock makes the other
// wait, which is allowed, so the first goes on after a while.
void engines_at_once(TestContext& test) {
  const std::filesystem::path file = test.script("calls");
  const auto other_engine = test.start_engine();
  Script one(test, file);
  Script other(test, file);
  other.engine = other_engine.get();
  one.load();
  other.load();

  Cells first(one.environment, {1, 2, 3});
  Cells second(other.environment, {40, 50});
  std::promise<void> started;
  std::future<void> finished;
  one.on_call = [&](const HostCall&) -> const char* {
    if (finished.valid()) return nullptr;
    finished = std::async(std::launch::async, [&] {
      started.set_value();
      other.step(second);
    });
    started.get_future().wait();
    finished.wait_for(250ms);
    return nullptr;
  };
  one.step(first);
  if (!finished.valid()) fail("step to call lab.probe with its script's context", "it did not");
  finished.get();
  expect_results(first, "while another engine ran on another thread");
  expect_results(second, "while another engine was in a host function");
  if (one.calls.size() == 6 && other.calls.size() == 4) return;
  fail("each engine's calls of lab.probe to get its own script's context, 6 and 4 times",
       fmt::format("they got them {} and {} times", one.calls.size(), other.calls.size()));
}

void race(TestContext& test) {
  const std::filesystem::path file = test.script("calls");
  const auto work = [&](double u) {
    const auto engine = test.start_engine();
    for (int round = 0; round < 5; ++round) {
      Script script(test, file);
      script.engine = engine.get();
      Cells cells(script.environment, std::vector(500, u + round));
      script.step(cells);
      expect_results(cells, "while other threads ran other engines");
    }
  };
  std::array<std::future<void>, 3> threads;
  for (double u = 0; auto& thread : threads) thread = std::async(std::launch::async, work, u += 100);
  for (auto& thread : threads) thread.get();
}

}  // namespace

std::vector<Check> thread_checks() {
  return {
      {"threads.any", "Keep nothing in thread-local storage between calls: each may come from another thread.", any},
      {"threads.context", "Use a context only inside a call for its script, and on that call's thread.", context},
      {"threads.engines", "Keep the running script and row out of static variables: two engines may run at once.",
       engines_at_once},
      {"threads.race", "Guard what engines share, since several threads may start, load and destroy at once.", race},
  };
}

}  // namespace polymote::conformance
