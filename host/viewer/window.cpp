#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/diagnostic.hpp"
#include "viewer/key_codes.hpp"

namespace polymote::viewer {
namespace {

constexpr render::Size first_size{1280, 720};

[[noreturn]] void fail() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw Error({}, fmt::format("cannot open a window ({}); `polymote render EFFECT -o FILE.png` draws without one",
                              reason != nullptr ? reason : "there is no display"));
}

Window& owner(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Window::Window(const std::string& title) {
  if (glfwInit() == GLFW_FALSE) fail();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  // The renderer has a depth buffer of its own.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  window_ = glfwCreateWindow(first_size.width, first_size.height, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) fail();
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  listen();
}

/// GLFW stays initialised. Terminating it unloads Mesa's driver, which loses what the driver's globals point to; kept
/// loaded, it leaks nothing, and LeakSanitizer needs no suppressions.
Window::~Window() { glfwDestroyWindow(window_); }

/// Callbacks, since polling would miss a tap that falls between two slow frames.
void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwGetCursorPos(window_, &cursor_x_, &cursor_y_);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*mods*/) {
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) glfwSetWindowShouldClose(window, GLFW_TRUE);
    if (action != GLFW_REPEAT) owner(window).change_key(key, action == GLFW_PRESS);
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*mods*/) {
    if (button == GLFW_MOUSE_BUTTON_LEFT) owner(window).dragging_ = action == GLFW_PRESS;
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) { owner(window).move_cursor(x, y); });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*x*/, double y) { owner(window).input_.wheel += y; });
}

void Window::change_key(int code, bool down) {
  const std::optional<Key> key = key_of(code);
  if (!key) return;
  down_.erase(code);
  // There are two shift keys, and "shift" is down while either is.
  const bool twin_is_down = std::any_of(down_.begin(), down_.end(), [&](int other) { return key_of(other) == key; });
  if (!twin_is_down) input_.keys.push_back({0, *key, down});
  if (down) down_.insert(code);
}

void Window::move_cursor(double x, double y) {
  if (dragging_) {
    int height = 0;
    glfwGetWindowSize(window_, nullptr, &height);
    input_.drag_x += (x - cursor_x_) / std::max(height, 1);
    input_.drag_y += (y - cursor_y_) / std::max(height, 1);
  }
  cursor_x_ = x;
  cursor_y_ = y;
}

bool Window::closing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

render::Size Window::size() const {
  render::Size size;
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) {
    glfwGetFramebufferSize(window_, &size.width, &size.height);
  }
  return size;
}

Input Window::wait(double seconds) {
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return std::exchange(input_, {});
}

void Window::show_frame() { glfwSwapBuffers(window_); }

}  // namespace polymote::viewer
