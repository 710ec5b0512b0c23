// The fixed time step. Times come from step counts and are never accumulated, so they cannot drift.
#pragma once

#include <cstdint>

namespace polymote {

/// One step: the times from `start` up to, but not including, `end`.
struct TimeStep {
  TimeStep() = default;
  TimeStep(uint64_t step_index, double steps_per_second)
      : index(step_index),
        start(static_cast<double>(step_index) / steps_per_second),
        end(static_cast<double>(step_index + 1) / steps_per_second),
        dt(1 / steps_per_second) {}

  uint64_t index = 0;
  double start = 0;
  double end = 0;
  double dt = 0;
};

}  // namespace polymote
