// The light that additive particles cast on the stage.
#pragma once

#include <glm/vec3.hpp>

#include "particles/effect.hpp"

namespace polymote::render {

/// All of an instance's additive particles, as one soft lamp.
struct Glow {
  glm::vec3 centre{0};
  float radius = 1;
  glm::vec3 power{0};
};

Glow measure_glow(const Instance& instance);

}  // namespace polymote::render
