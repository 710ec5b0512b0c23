#include "gl/renderer/stream_buffer.hpp"

#include <cstring>

#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer {

void* StreamBuffer::map(size_t bytes) {
  StateGuard guard;
  guard.bind_buffer(GL_COPY_WRITE_BUFFER, name());
  if (bytes > capacity_) {
    // Mesa's software driver compiles a shader again for a buffer whose size differs in kind: a tiny one, say. With
    // these bits set, all are alike to it.
    constexpr size_t alike = 0x300;
    capacity_ = (bytes + bytes / 4) | alike;
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(capacity_), nullptr, GL_STREAM_DRAW);
  }
  void* const memory = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes),
                                        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  if (memory == nullptr) capacity_ = 0;
  return memory;
}

void StreamBuffer::unmap() {
  StateGuard guard;
  guard.bind_buffer(GL_COPY_WRITE_BUFFER, name());
  glUnmapBuffer(GL_COPY_WRITE_BUFFER);
}

void StreamBuffer::upload(std::span<const std::byte> bytes) {
  void* const memory = map(bytes.size());
  gl::require_memory(memory != nullptr, "making room for the particles");
  std::memcpy(memory, bytes.data(), bytes.size());
  unmap();
}

}  // namespace polymote::renderer
