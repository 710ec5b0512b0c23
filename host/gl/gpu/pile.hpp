// The sprites of one indirect draw, written and sorted on the GPU. The host knows only how many there can be.
#pragma once

#include <array>
#include <vector>

#include "gl/gpu/commands.hpp"
#include "gl/quads.hpp"
#include "gl/sprite_records.hpp"

namespace polymote::render::gpu {

class Device;
class Particles;

/// All its memory is kept from frame to frame.
class Pile {
 public:
  struct Member {
    const Layer* layer;
    uint32_t slot;   // of its look, in the brush
    uint32_t place;  // among the layers, which breaks ties
    /// Set by `fill`, if some of its sprites are left out.
    bool crowded = false;
    bool cut = false;
  };

  /// All that `fill` will need for them. Throws Error.
  static void compile_for(const Particles& particles);

  /// The members sort as `held` does, which is on the GPU. The records of those on the CPU are sent there. Throws
  /// Error.
  void fill(const Layer& held, std::span<Member> members, const Viewpoint& viewpoint, size_t max_sprites);
  /// The most that the last `fill` had room for.
  size_t limit() const { return limit_; }

  /// With a brush's program in use.
  void draw(const Quads& quads) const;

 private:
  size_t write_on_cpu(std::span<Member> members, const Viewpoint& viewpoint);
  void write_on_gpu(Commands& commands, Member& member, const Viewpoint& viewpoint);
  void sort(Commands& commands, Device& device);

  Buffer header_;
  Buffer records_;
  std::array<Buffer, 2> items_;
  gl::Object record_texture_{gl::Kind::texture};
  gl::Object order_texture_{gl::Kind::texture};

  // The frame in hand.
  Sort sort_ = Sort::none;
  uint32_t tie_mask_ = 0;
  size_t limit_ = 0;
  size_t room_ = 0;
  size_t in_order_ = 0;  // of `items_`
  std::vector<SpriteRecord> cpu_records_;
  std::vector<uint32_t> cpu_keys_;
  std::vector<std::array<uint32_t, 4>> cpu_items_;
};

}  // namespace polymote::render::gpu
