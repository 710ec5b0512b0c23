// Checks of how fields are read and written.
#include <fmt/format.h>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

void assign(TestContext& test, const Variation& variation, const std::vector<double>& u, const std::vector<double>& w) {
  Script script(test, test.script("assign"), variation);
  Cells cells(script.environment, u);
  script.step(cells);
  cells.expect("w", w);
}

void float64(TestContext& test) {
  const std::vector<double> values{0.1, -1.0 / 3, 1e300, 1 + 0x1p-52};
  assign(test, {}, values, values);
}

void float32(TestContext& test) {
  assign(test, {.u = PM_FLOAT32}, {0.1, -3, 1e30}, {0.1F, -3, 1e30F});
  assign(test, {.w = PM_FLOAT32}, {0.1, 1 + 0x1p-24, 1 + 0x3p-24}, {0.1F, 1, 1 + 0x1p-22});
}

void int64(TestContext& test) {
  const std::vector<double> values{0, -7, 0x1p31, -0x1p32 - 1, 0x1p53 - 1};
  assign(test, {.u = PM_INT64, .w = PM_INT64}, values, values);
  assign(test, {.u = PM_INT64}, values, values);
}

void whole_float(TestContext& test) { assign(test, {.w = PM_INT64}, {3, -4, 0x1p40}, {3, -4, 0x1p40}); }

void boolean(TestContext& test) { assign(test, {.u = PM_BOOL, .w = PM_BOOL}, {1, 0, 0, 1}, {1, 0, 0, 1}); }

void order(TestContext& test) {
  Script script(test, test.script("calls"), {.reversed = true});
  Cells cells(script.environment, {1, 2});
  script.step(cells, 3);
  cells.expect_of_u(
      "w", [](double u) { return probe_of(probe_of(u), 3.0); }, "with the environment's lists in reverse order");
}

void stride(TestContext& test) {
  Script script(test, test.script("assign"));
  Cells cells(script.environment, {1, 2, 3, 4}, 3);
  script.step(cells);
  cells.expect("w", {1, 2, 3, 4}, "in columns whose stride is 3");
  cells.expect_clean_gaps();
}

void untouched(TestContext& test) {
  Script script(test, test.script("assign"), {.read_only = "u"});
  Cells cells(script.environment, {1, 2, 3});
  script.step(cells);
  for (const char* field : {"u", "v", "n", "on"}) cells.expect_untouched(field, "since step writes only w");
  cells.expect_clean_gaps();
}

void moved(TestContext& test) {
  Script script(test, test.script("assign"));
  Cells first(script.environment, {1, 2});
  Cells second(script.environment, {3, 4});
  script.step(first);
  first.set("w", {-1, -2});
  script.step(second);
  second.expect("w", {3, 4}, "in the second call's columns");
  first.expect_untouched("w", "in the first call's columns after the second call");
}

void read_only(TestContext& test) {
  Script script(test, test.script("assign"), {.read_only = "w"});
  require_sound(test, script.file());
  Cells cells(script.environment, {1});
  script.expect_step_to_fail(cells, "w is read-only here");
  cells.expect_untouched("w", "since it is read-only here");
}

void lacking(TestContext& test, std::string_view field) {
  Script script(test, test.script("assign"), {.without = {field}});
  require_sound(test, script.file());
  script.expect_step_to_fail(1, fmt::format("a Cell has no field {} here", field));
}

void kept(TestContext& test) {
  Script script(test, test.script("keep"));
  Cells cells(script.environment, {1, 2});
  script.step(cells);
  double k = 5;
  const pm_column column{&k, 0};
  script.try_call("tune", 1, {&column});  // an error is best, and a write that goes nowhere will do
  cells.expect_untouched("w", "since that cell's callback had returned");
}

void globals(TestContext& test) {
  Script script(test, test.script("sum"));
  Cells cells(script.environment, {0});
  for (const double gain : {0.5, -8.0, 1024.0}) {
    script.environment.gain = gain;
    script.step(cells);
    cells.expect("v", {gain}, fmt::format("now that tuning.gain is {}", gain));
  }
}

}  // namespace

std::vector<Check> record_checks() {
  return {
      {"records.float64", "Keep all the bits of a PM_FLOAT64 field.", float64},
      {"records.float32", "Read a PM_FLOAT32 field as a `float`, and round to the nearest one when you store it.",
       float32},
      {"records.int64", "Read and write a PM_INT64 field as an `int64_t`.", int64},
      {"records.whole_float", "Let a PM_INT64 field take a float that has an integer's value.", whole_float},
      {"records.bool", "Read and write a PM_BOOL field as a `uint8_t` that is 0 or 1.", boolean},
      {"records.order", "Find records, fields, functions and callbacks by name, never by a fixed index.", order},
      {"records.stride", "Find a row at element row × stride of its column.", stride},
      {"records.untouched", "Leave alone the fields that the script does not assign, and all past the last row.",
       untouched},
      {"records.moved", "Take the columns from each batch anew.", moved},
      {"records.read_only", "Make it an error to assign a field that has PM_FIELD_READ_ONLY.", read_only},
      {"records.unknown_read", "Make it an error to read a field that the record does not list.",
       [](TestContext& test) { lacking(test, "u"); }},
      {"records.unknown_write", "Make it an error to assign a field that the record does not list.",
       [](TestContext& test) { lacking(test, "w"); }},
      {"records.kept", "Cut a record off from its columns when the callback returns.", kept},
      {"records.globals", "Read a global record's columns in each call, since the host changes the values.", globals},
  };
}

}  // namespace polymote::conformance
