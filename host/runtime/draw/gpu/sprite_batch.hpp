// The sprites of one indirect draw, written and sorted on the GPU. The host knows only how many there can be.
#pragma once

#include <polymote/draft/drawing.h>

#include <array>
#include <vector>

#include "runtime/draw/sprite_records.hpp"
#include "runtime/sim/gpu/gpu_particles.hpp"

namespace polymote::drawing {

/// Whether the item is on the GPU, and may have particles there.
inline bool is_on_gpu(const DrawItem& item) { return item.gpu != nullptr && item.gpu->max_alive() > 0; }

/// The most particles that it can have now.
inline size_t max_rows_of(const DrawItem& item) { return item.gpu != nullptr ? item.gpu->max_alive() : item.count; }

/// The size of batch.glsl's buffer, with room for the item's curves.
size_t batch_header_bytes(const DrawItem& item);

/// A shader that reads the item's particles through fields.glsl. The item's curves are written into `header`.
Dispatch dispatch_on_fields(const DrawItem& item, const char* shader, const GpuBuffer& header);

/// All its memory is kept from frame to frame.
class GpuSpriteBatch {
 public:
  struct Member {
    const DrawItem* item;
    bool overdrawn = false;  // `fill` sets these two, if some of its sprites are left out
    bool over_limit = false;
  };

  /// All that `fill` will need for them. Throws Error.
  static void compile_for(const GpuParticles& particles);

  explicit GpuSpriteBatch(Gpu& owner) : gpu_(owner) {}

  /// The records of members on the CPU are sent to the GPU. Throws Error.
  pm_device_sprites fill(std::span<Member> members, const Viewpoint& viewpoint, size_t limit);

 private:
  uint32_t write_on_cpu(std::span<Member> members, const Viewpoint& viewpoint);
  void write_on_gpu(std::span<Member> members, size_t index, const Viewpoint& viewpoint);
  void write_attributes_on_gpu(const DrawItem& item);
  /// Returns how many there are. `mesh` is null for sprites.
  size_t write_draws(const pm_mesh* mesh);
  const GpuBuffer& sort();

  Gpu& gpu_;
  GpuBuffer header_{gpu_.device()};
  GpuBuffer records_{gpu_.device()};
  GpuBuffer attributes_{gpu_.device()};
  GpuBuffer draws_{gpu_.device()};
  std::array<GpuBuffer, 2> keys_{GpuBuffer(gpu_.device()), GpuBuffer(gpu_.device())};

  size_t room_ = 0;
  size_t attribute_count_ = 0;  // for each record
  std::vector<float> cpu_attributes_;
  std::vector<AlignedSprite> cpu_records_;
  std::vector<uint32_t> cpu_first_keys_;
  std::vector<std::array<uint32_t, 4>> cpu_keys_;
};

}  // namespace polymote::drawing
