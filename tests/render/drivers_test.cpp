// Drivers other than llvmpipe: softpipe, and imitations of the way that NVIDIA's answers EGL.
#include <gmock/gmock.h>

#include "cli/support/program.hpp"
#include "render/fixture.hpp"
#include "support/gl_hook.hpp"

namespace polymote::test {
namespace {

TEST(Drivers, OneWithoutMultisamplingDrawsProps) {
  const Folder folder;
  folder.write("effect.toml", "[[emitter]]\n[view]\nprops = [{ type = 'cylinder', radius = 1, height = 1 }]");
  const Outcome outcome = run_polymote(
      {"render", "effect.toml", "--time", "0", "--size", "16x16", "-o", "out.png"},
      {.folder = folder.path(), .environment = {{"LIBGL_ALWAYS_SOFTWARE", "1"}, {"GALLIUM_DRIVER", "softpipe"}}});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

/// The surfaceless platform gives the software driver, and EGL lists a GPU too.
TEST(Drivers, AGpuThatOnlyTheDevicePlatformReachesIsPreferredToSoftware) {
  if (std::getenv("LIBGL_ALWAYS_SOFTWARE") != nullptr) GTEST_SKIP() << "the environment asks for software";
  int software = 0;
  int gpu = 0;
  void* const opened = render::open_headless_display();
  void* chosen = nullptr;
  GL_HOOK(eglQueryDevicesEXT, [&](auto, EGLint room, EGLDeviceEXT* devices, EGLint* count) -> EGLBoolean {
    if (room > 0) std::ranges::copy(std::array{&software, &gpu}, devices);
    *count = 2;
    return EGL_TRUE;
  });
  GL_HOOK(eglQueryDeviceStringEXT, [&](auto, EGLDeviceEXT device, EGLint) {
    return device == &gpu ? "EGL_NV_device_cuda EGL_EXT_device_drm" : "EGL_MESA_device_software";
  });
  GL_HOOK(eglGetPlatformDisplayEXT, [&](auto, EGLenum, void* device, const EGLint*) {
    chosen = device;
    return opened;
  });
  render::open_headless_display();
  EXPECT_EQ(chosen, &gpu);
}

}  // namespace
}  // namespace polymote::test
