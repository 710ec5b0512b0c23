#include "tools/scene/description.hpp"

#include <algorithm>

namespace polymote {

namespace fs = std::filesystem;

std::vector<fs::path> named_files(const SceneDescription& scene) {
  std::vector<fs::path> files = scripts_of(scene);
  files.push_back(scene.file);
  for (const MeshProp& prop : scene.view.mesh_props)
    files.insert(files.end(), prop.mesh->files.begin(), prop.mesh->files.end());
  for (const SceneEffect& effect : scene.effects) files.insert(files.end(), effect.files.begin(), effect.files.end());
  return files;
}

bool names_the_gpu(const SceneDescription& scene) {
  return std::ranges::any_of(scene.effects, [](const SceneEffect& effect) {
    return std::ranges::count(effect.emitters, Tier::gpu, &SceneEmitter::tier) > 0;
  });
}

void set_tier(SceneDescription& scene, Tier tier) {
  for (SceneEffect& effect : scene.effects) {
    for (SceneEmitter& emitter : effect.emitters) emitter.tier = tier;
  }
}

std::vector<ScriptUse> script_uses(SceneDescription& scene) {
  std::vector<ScriptUse> uses;
  for (ObjectDescription& object : scene.objects) {
    uses.push_back({object.name, object.behaviour, object.behaviour_where});
  }
  for (SceneEffect& effect : scene.effects) {
    for (SceneEmitter& emitter : effect.emitters) {
      uses.push_back({emitter.name, emitter.script, emitter.script_where, effect.file});
    }
  }
  return uses;
}

std::vector<fs::path> scripts_of(SceneDescription scene) {
  std::vector<fs::path> scripts;
  for (const ScriptUse& script : script_uses(scene)) {
    if (!script.file.empty()) scripts.push_back(script.file);
  }
  return scripts;
}

}  // namespace polymote
