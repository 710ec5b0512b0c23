#include "scene/description.hpp"

namespace polymote {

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
