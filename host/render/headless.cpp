#include "render/headless.hpp"

#include <epoxy/egl.h>
#include <fmt/core.h>

#include <array>

#include "base/diagnostic.hpp"
#include "render/gpu/open.hpp"

namespace polymote::render {
namespace {

[[noreturn]] void fail(std::string_view why) {
  throw Error({}, fmt::format("cannot draw without a window: {}; install Mesa (on Debian: libegl1, libegl-mesa0 and "
                              "libgl1-mesa-dri)",
                              why));
}

EGLDisplay open_display() {
  if (!epoxy_has_egl()) fail("there is no EGL library");
  if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
    fail("EGL has no surfaceless platform");
  }
  EGLDisplay opened = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  if (eglInitialize(opened, nullptr, nullptr) == EGL_FALSE) fail("EGL found no driver");
  return opened;
}

/// EGL has one such display for the whole process and does not count its users, so it is never terminated.
EGLDisplay display() {
  static EGLDisplay shared = open_display();
  return shared;
}

}  // namespace

HeadlessContext::HeadlessContext() : display_(display()) {
  eglBindAPI(EGL_OPENGL_API);
  for (const EGLint major : {4, 3}) {
    const std::array<EGLint, 7> attributes{
        EGL_CONTEXT_MAJOR_VERSION,           major,   EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context_ != EGL_NO_CONTEXT) break;
  }
  if (context_ == EGL_NO_CONTEXT) fail("the driver has no OpenGL 3.3");
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    eglDestroyContext(display_, context_);
    fail("the driver refused a context without a surface");
  }
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

RuntimeOptions LazyContext::offered_to(RuntimeOptions options) {
  options.open_gpu = [this] {
    require();
    return gpu::open();
  };
  return options;
}

}  // namespace polymote::render
