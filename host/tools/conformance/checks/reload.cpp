// Checks that a file can be loaded again, as it is whenever someone saves it.
#include <fmt/format.h>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;

/// An edit that a cache would miss if it went by the file's size and time.
void edit_unseen(TestContext& test, std::string_view name, const fs::path& file) {
  const fs::file_time_type saved = fs::last_write_time(file);
  fs::last_write_time(test.edited(name, "0.25"), saved);
}

void edit(TestContext& test) {
  Script old(test, test.edited("literal", "1.25"));
  old.load();
  edit_unseen(test, "literal", old.file());
  Script fresh(test, old.file());
  expect_w(fresh, 0.25, "since the file's 1.25 was changed to 0.25 before this load");
  expect_w(old, 1.25, "in the script that was loaded before the change");
}

void helper(TestContext& test) {
  const fs::path part = test.edited("part", "1.25");
  Script old(test, test.copied("helper"));
  expect_w(old, 1.25 + probe_of(1.0), "since the helper's tally starts at 1.25 here");
  edit_unseen(test, "part", part);
  Script fresh(test, old.file());
  expect_w(fresh, 0.25 + probe_of(1.0), "since the helper's 1.25 was changed to 0.25 before this load");
}

void mended(TestContext& test) {
  Script broken(test, test.edited("literal", ") ]"));
  broken.expect_step_to_fail(1, "the script has a syntax error");
  Script fresh(test, test.edited("literal", "0.25"));
  expect_w(fresh, 0.25, "since the file was mended before this load");
}

void fresh_state(TestContext& test) {
  for (int load = 1; load <= 20; ++load) {
    Script script(test, test.script("state"));
    script.tune(2);
    expect_w(script, probe_of(0.0) + 2, fmt::format("after one tune(2) in load {} of the file", load));
  }
}

void fresh_engine(TestContext& test) {
  for (int engine = 1; engine <= 3; ++engine) {
    Script script(test, test.script("assign"));
    expect_w(script, 1, fmt::format("in engine {} of the process", engine));
    script.unload();
    test.stop_engine();
  }
}

}  // namespace

std::vector<Check> reload_checks() {
  return {
      {"reload.edit", "Read the script at each load. If you cache, go by the text, never by the path, size or time.",
       edit},
      {"reload.helper", "Read the helpers at each load too.", helper},
      {"reload.mended", "Keep nothing of a load that failed.", mended},
      {"reload.state", "Start each load with fresh variables.", fresh_state},
      {"reload.engine", "Load and run scripts in an engine that starts after the last was destroyed.", fresh_engine},
  };
}

}  // namespace polymote::conformance
