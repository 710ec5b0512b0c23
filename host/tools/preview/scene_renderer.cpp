#include "tools/preview/scene_renderer.hpp"

#include <algorithm>

#include "common/maths/vector.hpp"
#include "runtime/api/host.hpp"
#include "tools/scene/rotation.hpp"

namespace polymote::render {
namespace {

std::vector<const EffectDescription*> effects_of(const Scene& scene) {
  std::vector<const EffectDescription*> effects;
  for (const SceneInstance& playing : scene.instances()) {
    const EffectDescription* effect = &scene.client().host()->playing(playing.id).instance->description();
    if (std::find(effects.begin(), effects.end(), effect) == effects.end()) effects.push_back(effect);
  }
  return effects;
}

}  // namespace

SceneRenderer::SceneRenderer(const Scene& scene, const DiagnosticSink& warn)
    : scene_(&scene), renderer_(scene.description().view, effects_of(scene), warn) {}

void SceneRenderer::follow(const Scene& scene, bool files_changed) {
  if (files_changed) {
    renderer_.reload(scene.description().view, effects_of(scene));
  } else {
    renderer_.follow(effects_of(scene));
  }
  scene_ = &scene;
}

Shot SceneRenderer::filled(Shot shot) {
  instances_.clear();
  for (const SceneInstance& playing : scene_->instances())
    instances_.push_back(scene_->client().host()->playing(playing.id).instance.get());
  blocks_.clear();
  for (const Object& object : scene_->objects()) {
    const Pose pose = between(object.body.earlier_pose(), object.body.pose(), shot.share);
    for (const Part& part : object.description.parts)
      blocks_.push_back({combined(pose, part.pose), part.size, part.color});
  }
  shot.instances = instances_;
  shot.blocks = blocks_;
  shot.camera.target = shot.camera.target + scene_->focus(shot.share);
  return shot;
}

}  // namespace polymote::render
