// The panel at the right of the window.
#pragma once

#include <span>
#include <string>

#include "tools/viewer/camera_control.hpp"
#include "tools/viewer/profiler.hpp"
#include "tools/viewer/transport.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

/// What the user asked for in one frame, by a button or a key.
struct Requests {
  enum class Screenshot : uint8_t { none, picture, window };

  bool save = false;
  bool close = false;
  Screenshot screenshot = Screenshot::none;
  std::string open;     // a file, or the name of a bundled effect
  bool create = false;  // `open` is a new file
};

enum class Answer : uint8_t { none_yet, save, discard, cancel };

/// Asks what to do with unsaved changes. Call it in each frame until there is an answer. `first` opens it, and
/// `saved` closes it.
Answer ask_about_unsaved(bool first, bool saved);

struct Panel {
  /// 0 if the window has no room for it.
  static float width_in(ImVec2 window);

  void show(ImVec2 window, Requests& requests) const;

  Session& session;
  Profiler& profiler;
  const Transport& transport;
  CameraControl& camera;
  std::span<const std::string> bundled;
  double frame_rate = 0;
};

}  // namespace polymote::viewer
