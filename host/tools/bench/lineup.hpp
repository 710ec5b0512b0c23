// Which rows a subject has: its versions, on the tiers that each can run on.
#pragma once

#include <vector>

#include "tools/bench/results.hpp"
#include "tools/bench/settings.hpp"
#include "tools/bench/subject.hpp"

namespace polymote::bench {

/// A version, and what a trial in a child process has shown of it.
struct Contender {
  Version version;
  std::vector<Row> rows;  // those that the settings keep; one with the error, if the trial failed
  bool sound = false;
  bool compiles = false;  // in full
};

/// It is tried even if it has no rows, since it may serve as the reference.
Contender try_out(Version version, const Settings& settings);

}  // namespace polymote::bench
