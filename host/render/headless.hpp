// An OpenGL context that needs no display.
#pragma once

namespace polymote::render {

/// OpenGL 3.3 core or later on EGL's surfaceless platform. It is current on this thread for as long as it lives.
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

}  // namespace polymote::render
