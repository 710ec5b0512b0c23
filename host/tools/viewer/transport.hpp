// When the scene steps: playing, pausing, single steps, speed, looping and going to a time.
#pragma once

#include <optional>

#include "tools/session/session.hpp"
#include "tools/viewer/frame_clock.hpp"

namespace polymote::viewer {

/// In seconds.
struct LoopRange {
  double start = 0;
  double end = 0;
};

/// Restarts are asked of the session, so its `refresh` comes between a request and the next `advance`.
class Transport {
 public:
  /// A finished effect waits this long, in its own seconds, before it loops.
  static constexpr double loop_delay = 1;

  explicit Transport(Session& session) : session_(session) {}

  bool paused = false;
  bool looping = true;
  double speed = 1;
  /// While `looping`, it plays this part over and over. Without one, it restarts an effect that has ended.
  std::optional<LoopRange> loop_range;

  /// Pauses, and takes one step.
  void step();
  void restart();
  /// Goes to the nearest step, over as many frames as that takes.
  void seek(double time);
  /// Call it when another file is opened.
  void reset();

  /// Takes a frame's steps, and returns the seconds played by the clock, which leaves out jumps.
  double advance();
  /// Spends the time that the frame has to spare on snapshots. False if none is missing.
  bool fill_snapshots();
  /// Whether it has just begun to simulate an edit. Further edits should wait, or a drag would never show its result.
  bool defers_edits() const;

  /// The time that the picture shows, which may be between steps.
  double time() const;
  double alpha() const { return clock_.alpha(); }
  /// Whether the last `advance` was seeking.
  bool has_jumped() const { return jumped_; }
  /// The time that it is seeking, if any.
  std::optional<double> destination() const { return destination_; }
  /// The time that the simulation has reached on its way there.
  double progress() const;
  bool is_still() const { return paused && !destination_ && single_steps_ == 0; }
  /// How far the scrubber reaches: to the effect's end, or else past the furthest time seen.
  double length() const;
  /// The recent speed, if that is below the one asked for.
  std::optional<double> slowed_to() const { return slowed_to_; }
  double idle_time() const { return clock_.idle_time(); }

 private:
  void play();
  void take_edits();
  void step_to_destination();
  void watch_for_end();
  void measure_speed(double played);

  Session& session_;
  FrameClock clock_;
  std::optional<double> destination_;
  std::optional<double> redoing_since_;  // when an edit made it seek the time that it is at
  bool jumped_ = false;
  double edited_at_ = 0;
  double step_seconds_ = 0;    // that the last frame spent on steps
  unsigned single_steps_ = 0;  // that have been asked for
  double furthest_ = 0;
  std::optional<double> end_;  // when it last finished, unless it has since played on past that

  double measured_since_ = seconds_now();
  double measured_ = 0;  // real seconds that the time played should have taken
  std::optional<double> slowed_to_;
};

}  // namespace polymote::viewer
