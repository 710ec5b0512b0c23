// Intercepts calls to OpenGL and EGL, to count them or to imitate another driver.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <functional>
#include <type_traits>

namespace polymote::test {

/// While it lives, it stands in libepoxy's pointer to a function. The replacement is given the real function first.
template <auto& pointer, class Signature = std::remove_reference_t<decltype(pointer)>>
class GlHook;

template <auto& pointer, class Result, class... Arguments>
class GlHook<pointer, Result (*)(Arguments...)> {
 public:
  using Real = Result (*)(Arguments...);

  GlHook(const char* name, std::function<Result(Real, Arguments...)> replacement) {
    real = reinterpret_cast<Real>(eglGetProcAddress(name));
    instead = std::move(replacement);
    pointer = [](Arguments... arguments) { return instead(real, arguments...); };
  }
  GlHook(const GlHook&) = delete;
  GlHook& operator=(const GlHook&) = delete;
  ~GlHook() { pointer = real; }

 private:
  static inline Real real = nullptr;
  static inline std::function<Result(Real, Arguments...)> instead;
};

#define GL_HOOK(name, ...) \
  const GlHook<epoxy_##name> hook_on_##name { #name, __VA_ARGS__ }

#define GL_COUNT(name, count)                                                          \
  const GlHook<epoxy_##name> hook_on_##name(#name, [&](auto real, auto... arguments) { \
    ++(count);                                                                         \
    return real(arguments...);                                                         \
  })

}  // namespace polymote::test
