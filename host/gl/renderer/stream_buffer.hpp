// An array that the CPU writes afresh each frame.
#pragma once

#include "gl/base/objects.hpp"

namespace polymote::renderer {

/// It leaves the game's bindings as they are.
class StreamBuffer {
 public:
  explicit StreamBuffer(const gl::Context* context) : buffer_(gl::Kind::buffer, context) {}

  /// The memory is for writing only, and lasts until `unmap`. It is null if the driver has none.
  void* map(size_t bytes);
  void unmap();
  /// Both of those. Throws Error.
  void upload(std::span<const std::byte> bytes);

  GLuint name() const { return buffer_.name(); }

 private:
  size_t capacity_ = 0;
  gl::Object buffer_;
};

}  // namespace polymote::renderer
