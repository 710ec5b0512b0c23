// Dear ImGui on the window, through its own GLFW and OpenGL back ends. It measures in screen coordinates.
#pragma once

#include <deque>
#include <vector>

#include "tools/viewer/window.hpp"

namespace polymote::viewer {

class Gui {
 public:
  /// The window outlives it.
  explicit Gui(Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Removes from `inputs` the key presses that a text field or a menu takes.
  void begin_frame(std::vector<Input>& inputs);
  /// Over what is in the window.
  static void draw();

  /// Whether keys are waiting for a later frame.
  bool has_input() const { return !typed_.empty(); }

 private:
  void forward_keys(const std::vector<Input>& inputs);

  const Window& window_;
  std::deque<Input> typed_;
  float scale_ = 0;
};

}  // namespace polymote::viewer
