// An array that the CPU writes afresh each frame, and that a shader reads as a buffer texture.
#pragma once

#include "gl/gl.hpp"

namespace polymote::render {

class Stream {
 public:
  /// `format` is that of a texel.
  explicit Stream(GLenum format) : format_(format) {}

  /// The most texels that the driver lets a shader read.
  static size_t max_texels();

  /// The memory is for writing only, and lasts until `close`. Throws Error.
  template <class Item>
  Item* open(size_t count) {
    return static_cast<Item*>(open_bytes(count * sizeof(Item)));
  }
  void close();

  void bind(unsigned unit) const;

 private:
  void* open_bytes(size_t bytes);

  GLenum format_;
  size_t capacity_ = 0;
  bool open_ = false;
  gl::Object buffer_{gl::Kind::buffer};
  gl::Object texture_{gl::Kind::texture};
};

}  // namespace polymote::render
