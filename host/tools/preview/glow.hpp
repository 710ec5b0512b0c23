// The light that additive particles cast on the stage.
#pragma once

#include "gl/gpu/commands.hpp"
#include "gl/layer.hpp"

namespace polymote::render {

/// All of a frame's additive particles, as one soft lamp. It is a uniform block, so that the GPU can add its own.
class Glow {
 public:
  /// Leaves it bound for stage.glsl.
  void measure(std::span<const Layer> layers, double strength);

 private:
  void add_on_gpu(const Layer& layer, double strength) const;

  gpu::Buffer block_;
};

}  // namespace polymote::render
