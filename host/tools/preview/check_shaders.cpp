#include "tools/preview/check_shaders.hpp"

#include <array>

#include "gl/particle_pass.hpp"

namespace polymote::render {

void check_shaders(const EffectDescription& effect) {
  Textures textures;
  Programs programs;
  ParticlePass(nullptr).add(std::array{&effect}, textures, programs);
}

}  // namespace polymote::render
