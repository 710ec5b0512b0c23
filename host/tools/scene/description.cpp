#include "tools/scene/description.hpp"

#include <algorithm>

namespace polymote {

namespace fs = std::filesystem;

namespace {

void add_inputs(const EffectDescription& effect, std::vector<fs::path>& files) {
  files.push_back(effect.file);
  const auto add_texture = [&](const TextureSource& texture) {
    if (const auto* file = std::get_if<fs::path>(&texture)) files.push_back(*file);
  };
  for (const EmitterDescription& emitter : effect.emitters) {
    if (!emitter.script.empty()) files.push_back(emitter.script);
    if (!emitter.look.shader.empty()) files.push_back(emitter.look.shader);
    add_texture(emitter.look.texture);
    if (emitter.look.trail) add_texture(emitter.look.trail->texture);
  }
}

}  // namespace

std::vector<fs::path> named_files(const SceneDescription& scene) {
  std::vector<fs::path> files{scene.file};
  for (const ObjectDescription& object : scene.objects) {
    if (!object.behaviour.empty()) files.push_back(object.behaviour);
  }
  for (const EffectDescription& effect : scene.effects) add_inputs(effect, files);
  return files;
}

bool names_the_gpu(const SceneDescription& scene) {
  return std::ranges::any_of(scene.effects, [](const EffectDescription& effect) {
    return std::ranges::count(effect.emitters, Tier::gpu, &EmitterDescription::tier) > 0;
  });
}

std::vector<ScriptUse> script_uses(SceneDescription& scene) {
  std::vector<ScriptUse> uses;
  for (ObjectDescription& object : scene.objects)
    uses.push_back({object.name, object.behaviour, object.behaviour_where});
  for (EffectDescription& effect : scene.effects) {
    for (EmitterDescription& emitter : effect.emitters)
      uses.push_back({emitter.name, emitter.script, emitter.script_where});
  }
  return uses;
}

}  // namespace polymote
