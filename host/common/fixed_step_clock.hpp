// The fixed time step: turns real time into steps, and gives the fraction for interpolation between them.
#pragma once

#include <cmath>
#include <cstdint>

namespace polymote {

class FixedStepClock {
 public:
  /// Adds real time, measured in steps, and calls `step(fraction)` for each step that falls due. The step ends that
  /// fraction of the way through the added time.
  template <class Step>
  void advance(double length, Step step) {
    if (length == 0) return;
    const double due = std::floor(accumulator_ + length + rounding);
    for (uint64_t count = 1; count <= static_cast<uint64_t>(due); ++count) {
      const double fraction = (static_cast<double>(count) - accumulator_) / length;
      step(fraction > 1 - rounding ? 1 : fraction);
    }
    accumulator_ += length - due;
    if (due > 0 && accumulator_ < rounding) accumulator_ = 0;
  }

  /// The real time that has not been simulated yet, in steps. A frame that is drawn this far through the last step
  /// moves evenly, one step behind real time.
  double alpha() const { return accumulator_; }

 private:
  /// In steps. A caller that passes 1/60 s, as a float or a double, gets one step of that length each time.
  static constexpr double rounding = 1e-5;

  double accumulator_ = 0;
};

/// The first step of the new length that starts no earlier, so that no particle is younger than 0.
inline uint64_t rescaled_steps(uint64_t steps, double old_rate, double new_rate) {
  return old_rate == new_rate ? steps
                              : static_cast<uint64_t>(std::ceil(static_cast<double>(steps) * new_rate / old_rate));
}

}  // namespace polymote
