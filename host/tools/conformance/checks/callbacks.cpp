// Checks of how callbacks are found and called.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

void defines(TestContext& test) {
  Script script(test, test.script("assign"));
  for (const pm_callback& callback : script.environment.callbacks()) {
    const bool defined = callback.name == std::string_view("step");
    if (script.defines(callback.name) == defined) continue;
    fail(fmt::format("`defines` to be {} for {}", defined, callback.name), fmt::format("it is {}", !defined));
  }
}

void arguments(TestContext& test) {
  Script script(test, test.script("sum"));
  script.environment.gain = 0;
  Cells cells(script.environment, {1, 1, 1});
  std::vector<double> k{2, 3, 5, 7, 11};
  for (const size_t stride : {0U, 1U, 2U}) {
    const pm_column column{k.data(), stride};
    script.call("step", cells.size(), {cells.columns(), &column});
    cells.expect("v", {k[0], k[stride], k[2 * stride]}, fmt::format("since k has a stride of {}", stride));
  }
}

void no_record(TestContext& test) {
  Script script(test, test.script("callbacks"));
  script.call("start", 1, {});
  if (script.calls.size() == 1 && script.calls[0].numbers == std::vector{7.0}) return;
  fail("start to call lab.probe(7) once",
       script.calls.size() == 1 ? fmt::format("it called lab.probe({})", fmt::join(script.calls[0].numbers, ", "))
                                : fmt::format("there were {} calls", script.calls.size()));
}

void two_records(TestContext& test) {
  Script script(test, test.script("callbacks"));
  const Cells a(script.environment, {1, 2});
  const Cells b(script.environment, {30, 40});
  double k = 0.5;
  const pm_column column{&k, 0};
  script.call("pair", 2, {&column, a.columns(), b.columns()});
  b.expect("w", {1.5, 2.5}, "in b, since a.u is 1 and 2, and k is 0.5");
  a.expect_untouched("w", "in a");
}

void empty_batch(TestContext& test) {
  Script script(test, test.script("calls"));
  Cells cells(script.environment, {});
  script.step(cells);
  if (!script.calls.empty()) fail("step not to run for a batch of 0 rows", "it called lab.probe");
  cells.expect_clean_gaps();
}

void large_batch(TestContext& test) {
  Script script(test, test.script("calls"));
  std::vector<double> u(20'001);
  std::iota(u.begin(), u.end(), 0);
  Cells cells(script.environment, u);
  script.step(cells);
  cells.expect_of_u("v", [](double x) { return probe_of(x); });
}

}  // namespace

std::vector<Check> callback_checks() {
  return {
      {"callbacks.defines", "Answer `defines` with true for just the callbacks that the script has.", defines},
      {"callbacks.arguments", "Read a number argument for each row, from element row × stride of its column.",
       arguments},
      {"callbacks.no_record", "Run a callback that has no parameters, as a behaviour's `start` is.", no_record},
      {"callbacks.two_records", "Pass the parameters in the environment's order, each record with its own columns.",
       two_records},
      {"callbacks.empty_batch", "Run nothing, and succeed, when a batch has no rows.", empty_batch},
      {"callbacks.large_batch", "Run every row of a batch, and leave nothing on the runtime's stack between rows.",
       large_batch},
  };
}

}  // namespace polymote::conformance
