// The light that additive particles cast on the stage.
#pragma once

#include <glm/vec3.hpp>

#include "render/layer.hpp"

namespace polymote::render {

/// All of a frame's additive particles, as one soft lamp.
struct Glow {
  glm::vec3 centre{0};
  float radius = 1;
  glm::vec3 power{0};
};

Glow measure_glow(std::span<const Layer> layers, double strength);

}  // namespace polymote::render
