// When particles are born. Times come from counts and are never accumulated, so they cannot drift.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "effect/description.hpp"

namespace polymote {

/// One step: the times from `start` up to, but not including, `end`.
struct Step {
  Step() = default;
  Step(uint64_t step_index, double steps_per_second)
      : index(step_index),
        start(static_cast<double>(step_index) / steps_per_second),
        end(static_cast<double>(step_index + 1) / steps_per_second),
        dt(1 / steps_per_second) {}

  uint64_t index = 0;
  double start = 0;
  double end = 0;
  double dt = 0;
};

class Births {
 public:
  explicit Births(const EmitterDescription& emitter);

  /// Births a second from `time` on. The share of the next birth that has built up is kept.
  void set_rate(double rate, double time);

  /// Gives how many births fall in the step, and writes the times of as many as fit, earliest first.
  uint64_t take(const Step& step, std::span<double> times);

  /// Whether any is scheduled at or after this time, which is the start of the next step.
  bool pending(double time) const;

 private:
  struct Due {
    double time;
    size_t burst;
  };

  double rate_time(uint64_t birth) const;
  uint64_t rate_births_before(double time) const;
  double burst_time(size_t burst) const;
  void find_due_bursts(const Step& step);

  const EmitterDescription& emitter_;
  double rate_ = 0;
  double rate_since_ = 0;
  double built_up_ = 0;  // the integral of the rate until `rate_since_`
  uint64_t rate_births_ = 0;
  std::vector<uint64_t> firings_;  // of each burst
  std::vector<Due> due_;
};

}  // namespace polymote
