// The spawn schedule: rates, distance and bursts. Times come from counts and are never summed, so they cannot drift.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/asset/description.hpp"
#include "runtime/sim/time_step.hpp"

namespace polymote {

/// Births at a rate that may change from step to step.
class RateAccumulator {
 public:
  /// Births a second from `time` on. The accumulated fraction of the next birth is kept.
  void set_rate(double rate, double time);
  /// Puts the next birth at `time`.
  void restart(double time);

  /// The time of the next birth, or of one this many after it.
  double time_of(uint64_t ahead) const;
  uint64_t count_before(double time) const;
  void consume(uint64_t births) { births_ += births; }

 private:
  double rate_ = 0;
  double since_ = 0;
  double accumulated_ = 0;  // the integral of the rate until `since_`
  uint64_t births_ = 0;
};

class Spawner {
 public:
  /// The schedule starts at `start`.
  explicit Spawner(const EmitterDescription& emitter, double start = 0);

  /// Takes over the other spawner's clock, and skips the bursts that were due before `time`.
  void migrate_from(const Spawner& earlier, double time);

  void set_rate(double rate, double time) { by_rate_.set_rate(rate, time); }
  /// The emitter travels evenly through the step.
  void set_travel(double per_metre, double metres, const TimeStep& step);

  /// See Instance. `time` is the start of the next step.
  void stop() { end_ = -endless; }
  void restart(double time);
  void add_burst(uint64_t count) { added_ += count; }

  /// Gives how many births fall in the step, and writes the times of as many as fit, earliest first.
  uint64_t take(const TimeStep& step, std::span<double> times);

  /// Whether any birth is scheduled at or after this time, which is the start of the next step.
  bool pending(double time) const;

 private:
  struct Due {
    double time;
    size_t burst;
  };

  double burst_time(size_t burst) const;
  void find_due_bursts(const TimeStep& step);
  uint64_t take_continuous(const TimeStep& step, double until, std::span<double> times);

  const EmitterDescription& emitter_;
  double start_;  // of the schedule
  double end_;
  RateAccumulator by_rate_;
  RateAccumulator by_distance_;
  bool counts_distance_;
  uint64_t added_ = 0;
  std::vector<uint64_t> firings_;  // of each burst
  std::vector<Due> due_;
};

}  // namespace polymote
