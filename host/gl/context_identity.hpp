// Tells whether the OpenGL context that was current once is current now.
#pragma once

#include <string>

namespace polymote::render {

/// A new context may get the handle of one that has gone. So it also leaves a mark: a shader whose source no other has.
class ContextIdentity {
 public:
  ContextIdentity();
  ContextIdentity(const ContextIdentity&) = delete;
  ContextIdentity& operator=(const ContextIdentity&) = delete;
  ~ContextIdentity();

  bool is_current() const;

 private:
  void find_handle();

  void* (*ask_)() = nullptr;  // gives the current context; null if this is neither GLX's nor EGL's
  void* handle_ = nullptr;
  unsigned mark_;
  std::string text_;
};

}  // namespace polymote::render
