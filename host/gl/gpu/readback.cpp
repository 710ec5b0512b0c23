#include "gl/gpu/readback.hpp"

#include <algorithm>

namespace polymote::render::gpu {

Readback::Readback(Commands& commands, std::span<const std::byte> initial) : latest_(initial.begin(), initial.end()) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto bytes = static_cast<GLsizeiptr>(slots * latest_.size());
  commands.bind(GL_COPY_WRITE_BUFFER, buffer_);
  glBufferStorage(GL_COPY_WRITE_BUFFER, bytes, nullptr, access | GL_CLIENT_STORAGE_BIT);
  mapped_ = static_cast<const std::byte*>(glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes, access));
  gl::require_memory(mapped_ != nullptr, "making room for particles");
}

void Readback::request(Commands& commands, const Buffer& source) {
  // With no slot free, this takes the place of the newest. The older ones still arrive, however far behind the GPU is.
  if (requests_.size() == slots) requests_.pop_back();
  const size_t slot = requests_.empty() ? 0 : (requests_.back().slot + 1) % slots;
  commands.bind(GL_COPY_READ_BUFFER, source);
  commands.bind(GL_COPY_WRITE_BUFFER, buffer_);
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, static_cast<GLintptr>(slot * latest_.size()),
                      std::ssize(latest_));
  requests_.emplace_back(slot);
  glFlush();  // Without buffer swaps, a driver may hold commands back for dozens of steps.
}

void Readback::poll() {
  while (!requests_.empty() && requests_.front().fence.is_signalled()) take_oldest();
}

void Readback::finish() {
  glFinish();
  while (!requests_.empty()) take_oldest();
}

void Readback::take_oldest() {
  std::copy_n(mapped_ + requests_.front().slot * latest_.size(), latest_.size(), latest_.begin());
  requests_.pop_front();
}

}  // namespace polymote::render::gpu
