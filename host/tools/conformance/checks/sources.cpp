// Checks that scripts and their helpers come from the host.
#include <fmt/format.h>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;

/// Makes `read_source` give 0.25 for the placeholder of one file, whatever is on the disk.
void alter(Script& script, const fs::path& file) {
  const std::string text = with_replacement(text_of(file), "0.25", file);
  script.on_read = [=](const fs::path& path, std::string read) {
    return path.filename() == file.filename() ? text : read;
  };
}

void script_text(TestContext& test) {
  Script script(test, test.script("literal"));
  alter(script, script.file());
  expect_w(script, 0.25, "since `read_source` gives 0.25 where the file has 0.75");
}

void helper_text(TestContext& test) {
  const fs::path part = test.script("part");
  Script script(test, test.script("helper"));
  alter(script, part);
  expect_w(script, 0.25 + probe_of(1.0), "since `read_source` gives 0.25 where the helper has 0.75");
}

void helper_error(TestContext& test) {
  const fs::path part = test.script("part");
  Script script(test, test.script("helper"));
  script.on_call = [](const HostCall&) { return "the probe broke"; };
  script.expect_step_to_fail(1, "lab.probe returned a message");
  script.expect_error_at(part);
}

void missing_helper(TestContext& test) {
  Script script(test, test.copied("helper"));
  script.expect_step_to_fail(1, "the script was copied to a folder without its helper");
  script.expect_error_at(script.file());
}

}  // namespace

std::vector<Check> source_checks() {
  return {
      {"sources.script", "Get the script's text from the context's `read_source`, never from the file.", script_text},
      {"sources.helper", "Get a helper's text from `read_source` too, by its path in the script's folder.",
       helper_text},
      {"sources.helper_error", "For an error in a helper, set `file` to the path that you gave to `read_source`.",
       helper_error},
      {"sources.missing_helper", "Report a helper that cannot be read at the line that asks for it.", missing_helper},
  };
}

}  // namespace polymote::conformance
