// From the times of steps to a row's figures.
#pragma once

#include <array>
#include <vector>

#include "tools/bench/results.hpp"

namespace polymote::bench {

/// One turn at timing.
struct Round {
  struct Lap {
    double seconds = 0;
    uint64_t particles = 0;
  };

  size_t count = 0;
  std::array<Lap, 4096> laps;
  double seconds = 0;      // all of it, with the steps that were not timed
  double cpu_seconds = 0;  // the thread's
};

/// Interpolated, with `share` from 0 to 1. There must be a value.
double quantile(std::vector<double> values, double share);

class Timings {
 public:
  /// One in which no particle lived counts only as time spent.
  void add(const Round& round);

  size_t rounds() const { return ns_.size(); }
  double seconds() const { return seconds_; }

  /// Those from `particles` to `waited`. There must have been a round.
  Figures figures() const;

 private:
  std::vector<double> ns_;  // for a particle, in each round
  std::vector<float> steps_;
  double particle_steps_ = 0;
  double seconds_ = 0;
  double cpu_seconds_ = 0;
};

}  // namespace polymote::bench
