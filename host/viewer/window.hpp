// A GLFW window with an OpenGL 3.3 core context, and what the user did in it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "render/image.hpp"
#include "scene/keyboard.hpp"

struct GLFWwindow;

namespace polymote::viewer {

struct Input {
  double drag_x = 0;            // to the right, in window heights
  double drag_y = 0;            // downwards
  double wheel = 0;             // in notches, away from the user
  std::vector<KeyChange> keys;  // in order, without times
};

/// One at a time, on the main thread. Its context is current for as long as it lives. Escape asks it to close.
class Window {
 public:
  /// Throws Error.
  explicit Window(const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  bool closing() const;

  /// In pixels, which on a dense display are smaller than screen coordinates. It is empty while minimised.
  render::Size size() const;

  /// Waits for up to this many seconds or until something happens, and returns the input since the last call.
  Input wait(double seconds);

  void show_frame();

 private:
  void listen();
  void change_key(int code, bool down);
  void move_cursor(double x, double y);

  GLFWwindow* window_ = nullptr;
  Input input_;
  std::set<int> down_;  // GLFW's codes
  bool dragging_ = false;
  double cursor_x_ = 0;
  double cursor_y_ = 0;
};

}  // namespace polymote::viewer
