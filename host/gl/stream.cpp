#include "gl/stream.hpp"

namespace polymote::render {

size_t Stream::max_texels() {
  GLint texels = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
  return static_cast<size_t>(texels);
}

void* Stream::open_bytes(size_t bytes) {
  close();
  glBindBuffer(GL_TEXTURE_BUFFER, buffer_.name());
  if (bytes > capacity_) {
    // Mesa's software driver compiles a shader again for a buffer whose size differs in kind: a tiny one, say. With
    // these bits set, all are alike to it.
    constexpr size_t alike = 0x300;
    capacity_ = (bytes + bytes / 4) | alike;
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(capacity_), nullptr, GL_STREAM_DRAW);
    bind(0);
    glTexBuffer(GL_TEXTURE_BUFFER, format_, buffer_.name());
  }
  void* const memory = glMapBufferRange(GL_TEXTURE_BUFFER, 0, static_cast<GLsizeiptr>(bytes),
                                        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  if (memory == nullptr) capacity_ = 0;
  gl::require_memory(memory != nullptr, "making room for the particles");
  open_ = true;
  return memory;
}

void Stream::close() {
  if (!std::exchange(open_, false)) return;
  glBindBuffer(GL_TEXTURE_BUFFER, buffer_.name());
  glUnmapBuffer(GL_TEXTURE_BUFFER);
}

void Stream::bind(unsigned unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
}

}  // namespace polymote::render
