// Brings a few bytes back from the GPU without waiting for it.
#pragma once

#include <deque>
#include <span>

#include "runtime/sim/gpu/gpu.hpp"

namespace polymote {

/// Each copy goes to a slot of a mapped buffer, and is read only once its fence has been signalled. Its members throw
/// Error.
class AsyncReadback {
 public:
  /// Copies arrive in `latest`, which outlives it.
  AsyncReadback(const Gpu& gpu, std::span<std::byte> latest) : gpu_(gpu), slots_(gpu.device()), latest_(latest) {}

  /// Asks for a copy of the start of the buffer, and takes in those that have arrived.
  void request(const GpuBuffer& source);
  /// Takes in the copies that have arrived, or with `wait` all of them.
  void receive(bool wait);

 private:
  const Gpu& gpu_;
  GpuBuffer slots_;
  const void* mapped_ = nullptr;
  std::deque<GpuObject> fences_;  // oldest first
  size_t oldest_slot_ = 0;
  std::span<std::byte> latest_;
};

}  // namespace polymote
