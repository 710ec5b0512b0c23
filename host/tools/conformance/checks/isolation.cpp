// Checks that each script keeps its own state, beside others in one engine.
#include <fmt/format.h>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

void state(TestContext& test) {
  Script script(test, test.script("state"));
  script.tune(2);
  script.tune(4);
  expect_w(script, probe_of(0.0) + 6, "after tune(2) and tune(4)");
  if (script.calls.size() == 1) return;
  fail("the top-level code to run once", fmt::format("it called lab.probe {} times", script.calls.size()));
}

void variables(TestContext& test) {
  Script one(test, test.script("state"));
  Script other(test, one.file());
  one.load();
  other.load();
  one.tune(2);
  other.tune(100);
  expect_w(one, probe_of(0.0) + 2, "since only another script of this file had tune(100)");
  expect_w(other, probe_of(0.0) + 100, "since only another script of this file had tune(2)");
}

void helpers(TestContext& test) {
  test.script("part");
  Script one(test, test.script("helper"));
  Script other(test, one.file());
  one.load();
  other.load();
  expect_w(one, 0.75 + probe_of(1.0), "after one bump");
  expect_w(other, 0.75 + probe_of(1.0), "since the earlier bump was another script's");
  expect_w(one, 0.75 + 2 * probe_of(1.0), "after two bumps of its own");
}

void environments(TestContext& test) {
  Script one(test, test.script("sum"), {.offset = 1});
  Script other(test, one.file(), {.w = PM_FLOAT32, .reversed = true, .offset = 2});
  one.environment.gain = 10;
  other.environment.gain = 20;
  one.load();
  other.load();
  expect_w(one, 12, "since this script's k is 3, tuning.gain 10 and lab.OFFSET 1");
  expect_w(other, 21, "since this script's k is 3, tuning.gain 20 and lab.OFFSET 2");
}

void contexts(TestContext& test) {
  Script one(test, test.script("calls"));
  Script other(test, one.file());
  one.load();
  other.load();
  Cells cells(one.environment, {1});
  one.step(cells);
  if (one.calls.size() == 2 && other.calls.empty()) return;
  fail("both calls of lab.probe to get the running script's context",
       fmt::format("{} did, and {} got that of a script that was loaded later", one.calls.size(), other.calls.size()));
}

void neighbours(TestContext& test) {
  Script survivor(test, test.script("assign"));
  survivor.load();
  {
    Script failing(test, test.script("calls"));
    failing.on_call = [](const HostCall&) { return "the probe broke"; };
    failing.expect_step_to_fail(1, "lab.probe returned a message");
    expect_w(survivor, 1, "after another script failed");
  }
  expect_w(survivor, 1, "after another script was destroyed");
  if (!survivor.errors.empty()) fail("an error to go to its own script", "another's got " + describe(survivor.error()));
}

}  // namespace

std::vector<Check> isolation_checks() {
  return {
      {"isolation.state", "Run the top-level code once, and keep its variables from call to call.", state},
      {"isolation.variables", "Give each loaded script global variables of its own.", variables},
      {"isolation.helpers", "Give each loaded script its own copy of its helpers.", helpers},
      {"isolation.environments", "Bind the environment for each script, not once for the engine or the file.",
       environments},
      {"isolation.contexts", "Keep the context with its script, not in the engine or a static variable.", contexts},
      {"isolation.neighbours", "Let one script fail or be destroyed without touching the others.", neighbours},
  };
}

}  // namespace polymote::conformance
