// Checks that a file can be loaded again, as it is whenever someone saves it.
#include <fmt/format.h>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;

/// An edit that a cache would miss if it went by the file's size and time.
void edit_unseen(Trial& trial, std::string_view name, const fs::path& file) {
  const fs::file_time_type saved = fs::last_write_time(file);
  fs::last_write_time(trial.edited(name, "0.25"), saved);
}

void edit(Trial& trial) {
  Script old(trial, trial.edited("literal", "1.25"));
  old.load();
  edit_unseen(trial, "literal", old.file());
  Script fresh(trial, old.file());
  expect_w(fresh, 0.25, "since the file's 1.25 was changed to 0.25 before this load");
  expect_w(old, 1.25, "in the script that was loaded before the change");
}

void helper(Trial& trial) {
  const fs::path part = trial.edited("part", "1.25");
  Script old(trial, trial.copied("helper"));
  expect_w(old, 1.25 + probe_of(1.0), "since the helper's tally starts at 1.25 here");
  edit_unseen(trial, "part", part);
  Script fresh(trial, old.file());
  expect_w(fresh, 0.25 + probe_of(1.0), "since the helper's 1.25 was changed to 0.25 before this load");
}

void mended(Trial& trial) {
  Script broken(trial, trial.edited("literal", ") ]"));
  Cells cells(broken.lab, {1});
  broken.expect_step_to_fail(cells, "the script has a syntax error");
  Script fresh(trial, trial.edited("literal", "0.25"));
  expect_w(fresh, 0.25, "since the file was mended before this load");
}

void fresh_state(Trial& trial) {
  for (int load = 1; load <= 20; ++load) {
    Script script(trial, trial.script("state"));
    script.tune(2);
    expect_w(script, probe_of(0.0) + 2, fmt::format("after one tune(2) in load {} of the file", load));
  }
}

void fresh_engine(Trial& trial) {
  for (int engine = 1; engine <= 3; ++engine) {
    Script script(trial, trial.script("assign"));
    expect_w(script, 1, fmt::format("in engine {} of the process", engine));
    script.unload();
    trial.stop_engine();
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
