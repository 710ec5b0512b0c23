// When the scene steps: playing, pausing, single steps, speed, looping and going to a time.
#pragma once

#include <optional>

#include "tools/session/session.hpp"
#include "tools/viewer/frame_clock.hpp"

namespace polymote::viewer {

/// Restarts are asked of the session, so its `refresh` comes between a request and the next `advance`.
class Transport {
 public:
  /// A finished effect waits this long, in its own seconds, before it loops.
  static constexpr double loop_delay = 1;

  explicit Transport(Session& session) : session_(session) {}

  bool paused = false;
  bool looping = true;
  double speed = 1;

  /// Pauses, and takes one step.
  void step();
  void restart();
  /// Goes to the nearest step, over as many frames as that takes. The way back is by a restart, with the same keys.
  void seek(double time);
  /// Call it when another file is opened.
  void reset();

  /// Takes a frame's steps, and returns the seconds played by the clock, which leaves out jumps.
  double advance();

  /// The time that the picture shows, which may be between steps.
  double time() const;
  double alpha() const { return clock_.alpha(); }
  /// The time that it is seeking, if any.
  std::optional<double> destination() const { return destination_; }
  bool is_still() const { return paused && !destination_; }
  /// How far the scrubber reaches: to the effect's end, or else past the furthest time seen.
  double length() const;
  /// The recent speed, if that is below the one asked for.
  std::optional<double> slowed_to() const { return slowed_to_; }
  double idle_time() const { return clock_.idle_time(); }

 private:
  void step_to_destination();
  void watch_for_end();
  void measure_speed(double played);

  Session& session_;
  FrameClock clock_;
  std::optional<double> destination_;
  double furthest_ = 0;
  std::optional<double> end_;  // when it last finished, unless it has since played on past that

  double measured_since_ = seconds_now();
  double measured_ = 0;  // real seconds that the time played should have taken
  std::optional<double> slowed_to_;
};

}  // namespace polymote::viewer
