#include "tools/conformance/suite.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/child.hpp"
#include "tools/conformance/trial.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;

/// A folder for edited scripts. It is the parent's, so that a child which crashes leaves nothing behind.
class Scratch {
 public:
  Scratch() {
    std::error_code error;
    std::string pattern = fs::absolute(fs::temp_directory_path(error) / "polymote-XXXXXX");
    if (!error && mkdtemp(pattern.data()) == nullptr) error.assign(errno, std::generic_category());
    if (error) throw Error({}, fmt::format("cannot make a temporary folder: {}; check TMPDIR", error.message()));
    path_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

void conduct(const Check& check, const Plugin& plugin, const Options& options, const fs::path& scratch,
             Journal& journal) {
  const auto conclude = [&](const Ending& ending) {
    journal.verdict = ending.verdict;
    journal.expected = ending.expected;
    journal.found = ending.found;
    journal.advice = ending.advice;
  };
  try {
    Trial trial(plugin, fs::absolute(options.scripts), scratch, journal);
    check.run(trial);
  } catch (const Ending& ending) {
    conclude(ending);
  } catch (const std::exception& fault) {
    conclude({Verdict::failed, "the check to finish", fmt::format("an exception ended it: {}", fault.what()), ""});
  }
}

}  // namespace

std::span<const Check> all_checks() {
  static const std::vector<Check> checks = [] {
    std::vector<Check> all;
    for (const auto group :
         {plugin_checks, callback_checks, record_checks, function_checks, number_checks, error_checks, source_checks,
          isolation_checks, reload_checks, interrupt_checks, thread_checks, tier_checks}) {
      for (const Check& check : group()) all.push_back(check);
    }
    return all;
  }();
  return checks;
}

fs::path scripts_of(const Plugin& plugin) {
  return plugin.file().parent_path() / fmt::format("{}.conformance", plugin.language());
}

void try_opening(std::span<const fs::path> folders) {
  const ChildRun child = run_in_child([&](Journal&) { const Plugins plugins(folders); }, Options().time_limit);
  if (child.mishap.empty()) return;
  throw Error({.message = fmt::format("opening the plugins ended badly: {}; look at pm_plugin_entry and at static "
                                      "constructors, or debug it with --in-process",
                                      child.mishap),
               .stack = child.output});
}

Outcome run_check(const Check& check, const Plugin& plugin, const Options& options) {
  const Scratch scratch;
  const auto work = [&](Journal& journal) { conduct(check, plugin, options, scratch.path(), journal); };
  ChildRun run;
  if (options.in_process) {
    work(run.journal);
  } else {
    run = run_in_child(work, options.time_limit);
  }

  const Journal& journal = run.journal;
  Outcome outcome{journal.verdict, journal.expected.text(), journal.found.text(), journal.advice.text(),
                  journal.script.text()};
  if (!run.mishap.empty()) {
    outcome = {Verdict::failed, "the check to finish", fmt::format("{}, while {}", run.mishap, journal.activity.text()),
               "", outcome.script};
  }
  if (outcome.verdict != Verdict::failed) return outcome;
  if (outcome.advice.empty()) outcome.advice = check.rule;
  outcome.output = run.output;
  return outcome;
}

}  // namespace polymote::conformance
