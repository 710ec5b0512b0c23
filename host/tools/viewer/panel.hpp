// The panel at the right of the window.
#pragma once

#include <span>
#include <string>

#include "gl/image.hpp"
#include "tools/viewer/camera_control.hpp"
#include "tools/viewer/meter.hpp"
#include "tools/viewer/transport.hpp"

namespace polymote::viewer {

/// What the user asked for in one frame, by a button or a key.
struct Requests {
  enum class Screenshot : uint8_t { none, picture, window };

  bool save = false;
  bool close = false;
  Screenshot screenshot = Screenshot::none;
  std::string open;  // a file, or the name of a bundled effect
};

struct Panel {
  /// In pixels; 0 if the window has no room for it.
  static int width_in(render::Size window);

  void show(render::Size window, Requests& requests) const;

  live::Session& session;
  const Meter& meter;
  const Transport& transport;
  CameraControl& camera;
  std::span<const std::string> bundled;
  double frame_rate = 0;
};

}  // namespace polymote::viewer
