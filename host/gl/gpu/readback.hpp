// Brings a few bytes back from the GPU without waiting for it.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "gl/gpu/commands.hpp"

namespace polymote::render::gpu {

/// Each copy goes to a slot of a mapped buffer, and is read only once its fence has been signalled.
class Readback {
 public:
  /// `initial` is what `latest` gives until a copy arrives. Throws Error.
  Readback(Commands& commands, std::span<const std::byte> initial);

  /// Asks for a copy of the start of the buffer, and sends the commands so far to the GPU.
  void request(Commands& commands, const Buffer& source);
  /// Takes in the copies that have arrived. The context must be current.
  void poll();
  /// Waits for them all.
  void finish();

  std::span<const std::byte> latest() const { return latest_; }

 private:
  static constexpr size_t slots = 8;

  struct Request {
    explicit Request(size_t to) : slot(to) {}

    size_t slot;
    gl::Fence fence;
  };

  void take_oldest();

  Buffer buffer_;
  const std::byte* mapped_ = nullptr;
  std::deque<Request> requests_;  // oldest first
  std::vector<std::byte> latest_;
};

}  // namespace polymote::render::gpu
