// Dear ImGui on the window: its context, its input and its drawing. It measures in pixels.
#pragma once

#include <deque>
#include <vector>

#include "tools/viewer/window.hpp"

namespace polymote::viewer {

/// ImGui 1.86 and its GLFW back end see only how keys and buttons are once a frame, and would lose a quick tap or drag
/// in a slow one. So input waits here, and each frame takes only as much as ImGui can tell apart. The back end
/// supplies the key map and the clipboard.
class Gui {
 public:
  /// The window outlives it.
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  void add(const std::vector<Input>& inputs) { waiting_.insert(waiting_.end(), inputs.begin(), inputs.end()); }
  bool has_input() const { return !waiting_.empty(); }

  /// Returns the drops, the requests to close, and the keys that no text field or menu took. Releases always come back.
  std::vector<Input> begin_frame(double seconds_passed);
  /// Over what is in the window.
  static void draw();

 private:
  std::vector<Input> take_input();

  const Window& window_;
  std::deque<Input> waiting_;
  float scale_ = 0;
};

}  // namespace polymote::viewer
