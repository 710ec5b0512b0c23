// Spends real time on fixed steps.
#pragma once

#include <algorithm>

namespace polymote::viewer {

/// When steps or frames take too long, it lets time go, so the effect slows down and the window stays alive. Times are
/// in seconds on any one clock.
class Pacer {
 public:
  /// The most real time that a frame simulates, and the most that it spends on simulating.
  static constexpr double longest_frame = 0.1;
  /// Frames come no more often than this where the display does not pace them.
  static constexpr double shortest_frame = 1.0 / 240;

  Pacer(double steps_per_second, double now) : step_(1 / steps_per_second), frame_start_(now) {}

  void begin_frame(double now) {
    owed_ = std::min(owed_, step_) + std::min(now - frame_start_, longest_frame);
    frame_start_ = now;
  }

  /// Whether to run another step in this frame.
  bool take_step(double now) {
    if (owed_ < step_ || now - frame_start_ > longest_frame) return false;
    owed_ -= step_;
    return true;
  }

  /// How far through the last step to show the effect. The picture is a step behind real time, and so moves evenly.
  double share() const { return std::min(owed_ / step_, 1.0); }

  /// How long the next frame can wait.
  double idle_time(double now) const { return shortest_frame - (now - frame_start_); }

 private:
  double step_;
  double frame_start_;
  double owed_ = 0;
};

}  // namespace polymote::viewer
