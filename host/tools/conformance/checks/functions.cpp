// Checks of how a script reaches the host's functions and constants.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/text/text.hpp"
#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

std::string list_calls(const Script& script) {
  std::vector<std::string> calls;
  for (const HostCall& call : script.calls) calls.push_back(fmt::format("probe({})", fmt::join(call.numbers, ", ")));
  return calls.empty() ? "no call" : fmt::to_string(fmt::join(calls, ", "));
}

void constants(TestContext& test) {
  Script script(test, test.script("sum"), {.offset = 0.1});
  Cells cells(script.environment, {0});
  script.step(cells);
  cells.expect("w", {cells.get("v", 0) - 0.1}, "since lab.OFFSET is 0.1");
}

void overloads(TestContext& test) {
  Script script(test, test.script("calls"));
  Cells cells(script.environment, {1, 2});
  script.step(cells, 0.1);
  const std::string expected = "probe(1), probe(1.25, 0.1), probe(2), probe(2.25, 0.1)";
  if (list_calls(script) != expected) fail("the calls " + expected, list_calls(script));
  cells.expect_of_u("w", [](double u) { return probe_of(probe_of(u), 0.1); });
}

void row(TestContext& test) {
  Script script(test, test.script("calls"));
  Cells cells(script.environment, {0, 1, 2, 3});
  script.step(cells);
  std::vector<size_t> rows;
  for (const HostCall& call : script.calls) rows.push_back(call.row);
  const std::vector<size_t> expected{0, 0, 1, 1, 2, 2, 3, 3};
  if (rows == expected) return;
  fail(fmt::format("the calls of lab.probe to find the context's row at {}", fmt::join(expected, ", ")),
       rows.empty() ? "there was no call" : fmt::format("it was {}", fmt::join(rows, ", ")));
}

void reads_records(TestContext& test) {
  Script script(test, test.script("calls"), {.v = PM_FLOAT32});
  Cells cells(script.environment, {0.1});
  double stored = cells.get("v", 0);
  script.on_call = [&](const HostCall& call) -> const char* {
    if (call.numbers.size() == 2) stored = cells.get("v", 0);
    return nullptr;
  };
  script.step(cells, 3);
  const double assigned = probe_of(0.1);
  if (stored != static_cast<float>(assigned)) {
    fail(fmt::format("lab.probe(x, y) to find {} in the column of v", double{static_cast<float>(assigned)}),
         fmt::format("it found {}", stored));
  }
  cells.expect("w", {probe_of(assigned, 3.0)}, "since the script goes on with v unrounded");
}

void argument_count(TestContext& test) {
  require_sound(test, test.script("calls"));
  for (const std::string_view absent : {"probe/1", "probe/2"}) {
    Script script(test, test.script("calls"), {.without = {absent}});
    script.expect_step_to_fail(
        1, absent == "probe/1" ? "lab.probe takes only two arguments here" : "lab.probe takes only one argument here");
  }
}

void unknown(TestContext& test) {
  Script script(test, test.script("calls"), {.without = {"probe/1", "probe/2"}});
  require_sound(test, script.file());
  script.expect_step_to_fail(1, "there is no lab.probe here");
}

void results(TestContext& test) {
  Script script(test, test.script("values"));
  Cells cells(script.environment, {1.5, -4});
  script.step(cells);
  cells.expect("v", {3, -8}, "as the first result of lab.split");
  cells.expect("w", {-1.5, 4}, "as the second result of lab.split");
}

void types(TestContext& test) {
  Script script(test, test.script("values"));
  Cells cells(script.environment, {1, 2});
  cells.set("n", {-5, 0x1p40});
  cells.set("on", {1, 0});
  script.step(cells);
  std::string calls;
  for (const HostCall& call : script.calls) {
    calls += fmt::format("(\"{}\", {})", printable(call.word), fmt::join(call.numbers, ", "));
  }
  const std::string expected = R"(("naïve", -5, 1)("naïve", 1099511627776, 0))";
  if (calls != expected) fail("lab.judge to get " + expected, calls.empty() ? "it was not called" : "it got " + calls);
  cells.expect("on", {0, 1}, "as the result of lab.judge");
  cells.expect("n", {-4, 0x1p40 + 1}, "as the result of lab.successor");
}

void print(TestContext& test) {
  Script script(test, test.script("greet"));
  Cells cells(script.environment, {1});
  script.step(cells);
  if (script.printed == "naïve 100%s\n") return;
  std::string shown = script.printed;
  for (size_t at = 0; (at = shown.find('\n', at)) != std::string::npos;) shown.replace(at, 1, "\\n");
  fail(R"(the context's `print` to get "naïve 100%s\n")", fmt::format("it got \"{}\"", printable(shown)));
}

}  // namespace

std::vector<Check> function_checks() {
  return {
      {"functions.constants", "Bind each of the environment's constants in its module, with all its bits.", constants},
      {"functions.overloads",
       "Call the overload that has as many parameters as there are arguments, and keep their order.", overloads},
      {"functions.row", "Run the rows in order, and set the context's `row` before each.", row},
      {"functions.reads_records",
       "Store assigned fields before a function with PM_FUNCTION_READS_RECORDS, and do not read them back.",
       reads_records},
      {"functions.argument_count", "Make it an error to call a host function with too many or too few arguments.",
       argument_count},
      {"functions.unknown", "Make it an error to call a function that the environment does not list.", unknown},
      {"functions.results", "Give the script all of a function's results, in their order.", results},
      {"functions.types", "Pass strings as UTF-8, and integers and booleans in `pm_value.integer`.", types},
      {"functions.print", "Send what the script prints to the context's `print`, as it is and with its line end.",
       print},
  };
}

}  // namespace polymote::conformance
