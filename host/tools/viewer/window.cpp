#include "tools/viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <epoxy/gl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "common/diagnostic.hpp"

namespace polymote::viewer {
namespace {

using Kind = Input::Kind;

constexpr render::Size first_size{1280, 720};

[[noreturn]] void fail() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw Error({}, fmt::format("cannot open a window ({}); `polymote render EFFECT -o FILE.png` draws without one",
                              reason != nullptr ? reason : "there is no display"));
}

void add(GLFWwindow* window, Input input) {
  static_cast<std::vector<Input>*>(glfwGetWindowUserPointer(window))->push_back(std::move(input));
}

template <class... Details>
void add_other(GLFWwindow* window, Details... /*details*/) {
  add(window, {});
}

}  // namespace

Window::Window(std::string title) : title_(std::move(title)) {
#ifdef GLFW_PLATFORM
  // GLFW 3.4 would try Wayland first, whose library complains on standard error where there is no compositor.
  const bool only_x11 =
      std::getenv("WAYLAND_DISPLAY") == nullptr && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE;
  glfwInitHint(GLFW_PLATFORM, only_x11 ? GLFW_PLATFORM_X11 : GLFW_ANY_PLATFORM);
#endif
  if (glfwInit() == GLFW_FALSE) fail();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  // The renderer has a depth buffer of its own.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  for (const int major : {4, 3}) {  // only the gpu tier needs 4.3
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    window_ = glfwCreateWindow(first_size.width, first_size.height, title_.c_str(), nullptr, nullptr);
    if (window_ != nullptr) break;
  }
  if (window_ == nullptr) fail();
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_, &inputs_);
  glfwSetMouseButtonCallback(window_, add_other);
  glfwSetCursorPosCallback(window_, add_other);
  glfwSetScrollCallback(window_, add_other);
  glfwSetWindowRefreshCallback(window_, add_other);
  glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) { add(window, {Kind::close}); });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** files) {
    if (count > 0) add(window, {.kind = Kind::drop, .file = *files});
  });
}

/// GLFW stays initialised. Terminating it unloads Mesa's driver, which loses what the driver's globals point to; kept
/// loaded, it leaks nothing, and LeakSanitizer needs no suppressions.
Window::~Window() { glfwDestroyWindow(window_); }

void Window::listen_to_keys() {
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int modifiers) {
    add(window, {Kind::key, key, action != GLFW_RELEASE, action == GLFW_REPEAT, modifiers});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned code) {
    add(window, {Kind::text, static_cast<int>(code)});
  });
}

render::Size Window::size() const {
  render::Size size;
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) {
    glfwGetFramebufferSize(window_, &size.width, &size.height);
  }
  return size;
}

float Window::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return std::clamp(scale, 1.0F, 4.0F);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

std::vector<Input> Window::wait(double seconds) {
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return std::exchange(inputs_, {});
}

render::Image Window::capture() const {
  render::Image image{size()};
  image.pixels.resize(image.size.area() * render::Image::channels);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, image.size.width, image.size.height, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
  // OpenGL's rows go upwards.
  const ptrdiff_t row = ptrdiff_t{image.size.width} * render::Image::channels;
  for (auto top = image.pixels.begin(), bottom = image.pixels.end(); bottom - top > row; top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom - row);
  }
  return image;
}

void Window::show_frame() { glfwSwapBuffers(window_); }

}  // namespace polymote::viewer
