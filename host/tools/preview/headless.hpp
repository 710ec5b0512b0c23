// An OpenGL context that needs no display.
#pragma once

#include <optional>

#include "runtime/script/runtime.hpp"

namespace polymote::render {

/// An initialised EGLDisplay: a GPU's if there is one, or else the software driver's. Throws Error.
void* open_headless_display();

/// OpenGL 4.3 core, or failing that 3.3, on that display. It is current on this thread for as long as it lives.
class HeadlessContext {
 public:
  /// Throws Error.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  void* display_;
  void* context_ = nullptr;
};

/// One that is made only if something needs it.
class LazyContext {
 public:
  /// Throws Error.
  void require() {
    if (!context_) context_.emplace();
  }
  /// The options, with this context for the gpu tier. It must outlive their runtime.
  RuntimeOptions offered_to(RuntimeOptions options);

 private:
  std::optional<HeadlessContext> context_;
};

}  // namespace polymote::render
