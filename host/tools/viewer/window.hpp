// A GLFW window with an OpenGL 3.3 core context, and what the user did in it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/preview/image.hpp"

struct GLFWwindow;

namespace polymote::viewer {

/// ImGui has the details of the pointer, which comes here as `other`.
struct Input {
  enum class Kind : uint8_t { key, text, drop, close, other };

  Kind kind = Kind::other;
  int code = 0;  // GLFW's for a key, and Unicode's for text
  bool down = false;
  bool repeat = false;  // a key is being held
  int modifiers = 0;    // GLFW's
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

  /// By callbacks, since polling would miss a tap that falls between two slow frames.
  void listen_to_keys();
  /// Waits for up to this many seconds or until something happens, and returns the input since the last call, in order.
  std::vector<Input> wait(double seconds);

  /// What has been drawn, before it is shown.
  render::Image capture() const;
  void show_frame();

 private:
  GLFWwindow* window_ = nullptr;
  std::string title_;
  std::vector<Input> inputs_;
};

}  // namespace polymote::viewer
