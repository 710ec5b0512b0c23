// Runs a check in a child process, and keeps what it had to say even if it crashes or hangs.
#pragma once

#include <functional>
#include <string>

#include "tools/conformance/suite.hpp"
#include "tools/platform/child_process.hpp"

namespace polymote::conformance {

/// What a check writes down as it goes. It is plain data, since it lies in memory that the parent shares.
struct Journal {
  SharedText activity;  // "loading sum.lua"
  SharedText script;
  Verdict verdict = Verdict::passed;
  SharedText expected;
  SharedText found;
  SharedText advice;
};

struct ChildRun {
  Journal journal;
  std::string mishap;  // how the process ended, if the work did not return
  std::string output;  // the start of its standard output and error
};

/// Throws Error if there can be no child.
ChildRun run_in_child(const std::function<void(Journal&)>& work, double time_limit);

}  // namespace polymote::conformance
