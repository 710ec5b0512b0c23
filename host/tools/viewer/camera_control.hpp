// The camera as the user has moved it from where the file puts it.
#pragma once

#include "tools/scene/view.hpp"

namespace polymote::viewer {

/// Drags are to the right and downwards, in heights of the picture. The scene follows the pointer.
class CameraControl {
 public:
  explicit CameraControl(const Camera& home) : home_(home), camera_(home) {}

  /// Moves the camera there only if `home` has changed, so that other edits of the file keep the user's view.
  void set_home(const Camera& home);
  void go_home() { camera_ = home_; }

  /// In pixels. A 2D camera needs it to pan and zoom.
  void set_picture_height(int height) { picture_height_ = height; }

  /// A 2D camera pans instead.
  void rotate(double x, double y);
  void pan(double x, double y);
  void zoom(double notches);
  /// Circles the target as the file asks, for this much of the effect's time.
  void orbit(double seconds);

  /// Its `orbit` is 0, since the yaw includes the orbit so far. So a restart does not turn it back.
  Camera camera() const;

  bool can_orbit() const { return home_.orbit != 0; }
  bool orbiting = true;

 private:
  void zoom_pixels(PixelCamera& pixels, double notches);

  Camera home_;
  Camera camera_;
  int picture_height_ = 1;
  double notches_ = 0;  // of the wheel, which have not yet made a whole one
};

}  // namespace polymote::viewer
