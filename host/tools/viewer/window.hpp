// A GLFW window with an OpenGL 3.3 core context, and what the user did in it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gl/image.hpp"

struct GLFWwindow;

namespace polymote::viewer {

struct Input {
  enum class Kind : uint8_t { move, button, wheel, key, text, drop, close, expose };

  Kind kind = Kind::expose;
  int code = 0;  // GLFW's for a button or a key, and Unicode's for text
  bool down = false;
  bool repeat = false;  // a key is being held
  int modifiers = 0;    // GLFW's
  double x = 0;         // in pixels
  double y = 0;         // from the top; or the wheel's notches, away from the user
  std::string file;     // that was dropped
};

/// One at a time, on the main thread. Its context is current for as long as it lives.
class Window {
 public:
  /// Throws Error.
  explicit Window(std::string title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return window_; }

  /// In pixels, which on a dense display are smaller than screen coordinates. It is empty while minimised.
  render::Size size() const;
  /// How much larger than usual the desktop wants text to be, in pixels.
  float scale() const;

  void set_title(const std::string& title);

  /// Waits for up to this many seconds or until something happens, and returns the input since the last call, in order.
  std::vector<Input> wait(double seconds);

  /// What has been drawn, before it is shown.
  render::Image capture() const;
  void show_frame();

 private:
  void listen();

  GLFWwindow* window_ = nullptr;
  std::string title_;
  std::vector<Input> inputs_;
};

}  // namespace polymote::viewer
