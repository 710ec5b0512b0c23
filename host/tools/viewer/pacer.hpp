// Spends real time on fixed steps.
#pragma once

#include <algorithm>
#include <chrono>

namespace polymote::viewer {

inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// When steps or frames take too long, it lets time go, so the effect slows down and the window stays alive. Times are
/// in seconds on any one clock.
class Pacer {
 public:
  /// The most real time that a frame simulates.
  static constexpr double longest_frame = 0.1;
  /// A frame starts no step once it has spent this long on them.
  static constexpr double longest_work = 0.04;
  /// Frames come no more often than this where the display does not pace them.
  static constexpr double shortest_frame = 1.0 / 240;

  Pacer(double steps_per_second, double now) : step_(1 / steps_per_second), frame_start_(now) {}

  void set_rate(double steps_per_second) { step_ = 1 / steps_per_second; }

  /// At a `speed` of 2, a real second is two of the effect's.
  void begin_frame(double now, double speed = 1) {
    owed_ = std::min(owed_, step_) + speed * std::min(now - frame_start_, longest_frame);
    frame_start_ = now;
  }

  bool has_time(double now) const { return now - frame_start_ <= longest_work; }

  /// Whether to run another step in this frame.
  bool take_step(double now) {
    if (owed_ < step_ || !has_time(now)) return false;
    owed_ -= step_;
    return true;
  }

  /// Shows the end of the last step.
  void settle() { owed_ = step_; }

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
