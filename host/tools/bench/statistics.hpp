// From the counts and times of steps to a row's figures.
#pragma once

#include <span>
#include <vector>

#include "tools/bench/results.hpp"

namespace polymote::bench {

struct StepRange {
  uint64_t first = 0;  // how many steps come before it
  uint64_t length = 0;
  double particles = 0;  // on average
};

inline constexpr uint64_t longest_range = 120;
inline constexpr double near_peak = 0.98;

/// From the step that brings the count near its peak, for as long as half of them live. `counts` are those after each
/// step from the first. A range that reaches their end is taken to go on.
StepRange busiest_range(std::span<const uint64_t> counts);

/// Interpolated, with `fraction` from 0 to 1. There must be a value.
double quantile(std::vector<double> values, double fraction);

/// One turn at timing.
struct Round {
  struct Step {
    double seconds = 0;
    double particles = 0;
  };

  std::vector<Step> steps;
  double seconds = 0;      // with the steps that were not timed
  double cpu_seconds = 0;  // the thread's
};

/// All but the profile. Nothing if no particle lived in any round.
std::optional<Figures> figures_of(std::span<const Round> rounds);

/// Why the figures should not be trusted, or nothing.
std::string noise_in(const Report& report);

}  // namespace polymote::bench
