// Checks of how errors are reported, and of what they leave behind.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "common/text/text.hpp"
#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

constexpr const char* refusal = "100%s of %d probes: naïve";

/// Makes `lab.probe(x)` fail for this x.
void refuse(Script& script, double x) {
  script.on_call = [x](const HostCall& call) { return call.numbers == std::vector{x} ? refusal : nullptr; };
}

void quiet(TestContext& test) {
  Script script(test, test.script("calls"));
  Cells cells(script.environment, {1, 2});
  script.step(cells);
  script.unload();
  if (!script.errors.empty()) fail("no error from a sound script", describe(script.errors.front()));
}

void syntax(TestContext& test) {
  const char* const nonsense = ") ]";
  Script script(test, test.edited("literal", nonsense));
  script.expect_step_to_fail(1, fmt::format("the script has `{}` in place of {}", nonsense, placeholder));
  script.expect_error_at(script.file(), nonsense);
}

void field_line(TestContext& test) {
  Script script(test, test.script("assign"), {.without = {"w"}});
  require_sound(test, script.file());
  script.expect_step_to_fail(1, "a Cell has no field w here");
  script.expect_error_at(script.file());
}

void function_line(TestContext& test) {
  Script script(test, test.script("calls"));
  refuse(script, 1);
  script.expect_step_to_fail(1, "lab.probe returned a message");
  script.expect_error_at(script.file());
}

void message(TestContext& test) {
  Script script(test, test.script("calls"));
  refuse(script, 1);
  script.expect_step_to_fail(1, "lab.probe returned a message");
  const std::string& text = script.error().message;
  if (text.find(refusal) != std::string::npos && text.find(script.name() + ":") == std::string::npos) return;
  fail(fmt::format("a message with '{}' in it, and no location", refusal), fmt::format("'{}'", printable(text, 300)));
}

void rows(TestContext& test) {
  Script script(test, test.script("calls"));
  refuse(script, 3);
  Cells cells(script.environment, {1, 2, 3, 4});
  const std::vector<double> expected{probe_of(1.0), probe_of(2.0), cells.get("v", 2), cells.get("v", 3)};
  script.expect_step_to_fail(cells, "lab.probe returned a message in row 2");
  cells.expect("v", expected, "since row 2 failed");
}

void recovery(TestContext& test) {
  Script script(test, test.script("calls"));
  refuse(script, 1);
  Cells bad(script.environment, {1});
  for (int round = 0; round < 300; ++round) script.expect_step_to_fail(bad, "lab.probe returned a message");
  Cells good(script.environment, {2});
  script.step(good);
  good.expect("v", {probe_of(2.0)}, "after earlier calls failed");
}

void top_level(TestContext& test) {
  Script script(test, test.script("state"));
  refuse(script, 0);
  if (script.try_load())
    fail("`load` to fail, since lab.probe returned a message to the top-level code", "it succeeded");
  script.expect_error_at(script.file());
}

void raised(TestContext& test) {
  Script script(test, test.script("descend"));
  script.load();
  script.expect_step_to_fail(2, "descend raises one when n is 0");
  script.expect_error_at(script.file());
}

/// The line of "file:line: in name", or 0 if the frame has another form or is of another file.
uint32_t line_of_frame(std::string_view frame, const std::string& file_name) {
  const size_t at = frame.find(file_name + ":");
  if (at == std::string_view::npos) return 0;
  frame.remove_prefix(at + file_name.size() + 1);
  uint32_t line = 0;
  const char* const end = std::from_chars(frame.begin(), frame.end(), line).ptr;
  return std::string_view(end, frame.end()).starts_with(": in ") ? line : 0;
}

void stack(TestContext& test) {
  Script script(test, test.script("descend"));
  script.load();
  script.expect_step_to_fail(1, "descend raises one when n is 0");
  std::string_view rest = script.error().stack;
  if (rest.empty()) skip("the plugin gives no stack with its errors");
  std::vector<std::string_view> frames;
  while (!rest.empty()) frames.push_back(take_line(rest));
  const auto is_frame = [&](std::string_view frame) { return line_of_frame(frame, script.name()) != 0; };
  if (frames.size() >= 3 && std::all_of(frames.begin(), frames.begin() + 3, is_frame) &&
      has_word(frames[0].substr(frames[0].rfind(": in ")), "descend")) {
    return;
  }
  fail(fmt::format("three frames, each '{}:LINE: in NAME', with descend first", script.name()),
       printable(fmt::to_string(fmt::join(frames, " | ")), 600));
}

void recursion(TestContext& test) {
  Script script(test, test.script("descend"));
  script.load();
  script.expect_step_to_fail(-1, "descend(-1) never returns");
  test.remark(printable(script.error().message));
}

}  // namespace

std::vector<Check> error_checks() {
  return {
      {"errors.quiet", "Report PM_ERROR only when the load or the call then fails.", quiet},
      {"errors.syntax", "Report a syntax error with its line, counted from 1.", syntax},
      {"errors.field_line", "Report a wrong field at the script's line that names it.", field_line},
      {"errors.function_line", "Raise the message that a host function returns, at the script's line that called it.",
       function_line},
      {"errors.message", "Pass a message on as it is, never as a format, and keep the location out of it.", message},
      {"errors.rows", "Stop at the first row that fails, and keep the results of the rows before it.", rows},
      {"errors.recovery", "Clear the runtime's error and stack after a call fails.", recovery},
      {"errors.top_level", "Run the top-level code in `load`, and report its error with the line.", top_level},
      {"errors.raised", "Report an error at the line that raised it, not at the callback's.", raised},
      {"errors.stack", "Give one 'file:line: in name' a line in `stack`, innermost first, or else NULL.", stack},
      {"errors.recursion", "Limit how deep calls nest, so that endless recursion is an error and no crash.", recursion},
  };
}

}  // namespace polymote::conformance
