// The camera as the user has moved it from where the file puts it.
#pragma once

#include "tools/scene/view.hpp"

namespace polymote::viewer {

/// Drags are to the right and downwards, in heights of the picture. The scene follows the pointer.
class CameraControl {
 public:
  explicit CameraControl(const Camera& home) : home_(home), camera_(home) {}

  /// Goes there if it is not the home that it had, so that a save which leaves `camera` alone leaves the view alone.
  void set_home(const Camera& home);
  void go_home() { camera_ = home_; }

  void rotate(double x, double y);
  void pan(double x, double y);
  void zoom(double notches);
  /// Circles the target as the file asks, for this much of the effect's time.
  void orbit(double seconds);

  /// It stands still, so that a restart does not throw it back.
  Camera camera() const;

  bool can_orbit() const { return home_.orbit != 0; }
  bool orbiting = true;

 private:
  Camera home_;
  Camera camera_;
};

}  // namespace polymote::viewer
