// The light that additive particles cast on their surroundings, as one soft lamp.
#pragma once

#include <optional>
#include <span>

#include "runtime/draw/gpu/sprite_batch.hpp"

namespace polymote::drawing {

class ParticleLight {
 public:
  /// Throws Error.
  const pm_draft_light& measure(std::span<const DrawItem> items, double strength);

 private:
  pm_draft_light light_{};
  std::optional<GpuBuffer> sums_;  // these two are for particles on the GPU
  std::optional<GpuBuffer> header_;
};

}  // namespace polymote::drawing
