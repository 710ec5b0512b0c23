#include "tools/preview/check_shaders.hpp"

#include <array>

#include "gl/particle_pass.hpp"
#include "gl/texture_files.hpp"
#include "runtime/api/host.hpp"

namespace polymote::render {

void check_textures(const Scene& scene, size_t index) {
  check_textures(scene.client().host()->effect(scene.effects()[index]).compiled->description());
}

void check_shaders(const Scene& scene, size_t index) {
  const EffectDescription& effect = scene.client().host()->effect(scene.effects()[index]).compiled->description();
  Textures textures;
  Programs programs;
  ParticlePass(nullptr).add(std::array{&effect}, textures, programs);
}

}  // namespace polymote::render
