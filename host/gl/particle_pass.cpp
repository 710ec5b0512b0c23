#include "gl/particle_pass.hpp"

namespace polymote::render {

std::vector<const Look*> looks_of(std::span<const EffectDescription* const> effects) {
  std::vector<const Look*> looks;
  for (const EffectDescription* effect : effects) {
    for (const EmitterDescription& emitter : effect->emitters) looks.push_back(&emitter.look);
  }
  return looks;
}

void ParticlePass::add(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs) {
  const std::vector<const Look*> looks = looks_of(effects);
  try {
    sprites_.add(effects, textures, programs);
    ribbons_.add(effects, textures, programs);
  } catch (...) {
    remove(looks);
    throw;
  }
}

void ParticlePass::remove(std::span<const Look* const> looks) {
  for (const Look* look : looks) {
    sprites_.remove(look);
    ribbons_.remove(look);
  }
}

void ParticlePass::follow(const LookCopies& copies) {
  sprites_.follow(copies);
  ribbons_.follow(copies);
}

std::vector<SharedProgram> ParticlePass::programs_of(std::span<const Look* const> looks) const {
  std::vector<SharedProgram> programs;
  for (const Look* look : looks) {
    programs.push_back(look->align == Align::beam ? ribbons_.beam_program(*look) : sprites_.program(*look));
  }
  return programs;
}

// All the mirror images come first, since they lie behind everything that is above the ground.
void ParticlePass::draw(std::span<const Layer> layers, const Viewpoint& viewpoint) {
  const std::span<const Sprites::Batch> batches = sprites_.prepare(layers, viewpoint);
  for (const bool mirrored : {true, false}) {
    if (mirrored && !viewpoint.reflects()) continue;
    for (const Sprites::Batch& batch : batches) {
      for (const Layer* layer : batch.layers) ribbons_.draw(*layer, viewpoint, mirrored);
      sprites_.draw(batch, viewpoint, mirrored);
    }
  }
}

void ParticlePass::rehearse(std::span<const Look* const> looks, const Viewpoint& viewpoint) {
  for (const Look* look : looks) {
    ribbons_.rehearse(*look, viewpoint);
    sprites_.rehearse(*look, viewpoint);
  }
}

}  // namespace polymote::render
