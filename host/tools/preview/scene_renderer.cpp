#include "tools/preview/scene_renderer.hpp"

#include <algorithm>

#include "common/maths/vector.hpp"
#include "tools/scene/rotation.hpp"

namespace polymote::render {

void SceneRenderer::set_scene(const Scene& scene, bool view_changed) {
  for (const pm_effect_id effect : scene.effects()) renderer_.prepare(effect);
  has_meshes_ = std::ranges::any_of(scene.effects(), [&](pm_effect_id effect) {
    size_t count = 0;
    const pm_material* const* const materials = scene.client().call(pm_materials, effect, false, &count);
    return std::any_of(materials, materials + count, [](const pm_material* one) { return one->mesh != nullptr; });
  });
  if (view_changed) renderer_.set_view(scene.description().view);
  instances_.clear();
  add_instances_of(scene);
  scene_ = &scene;
}

void SceneRenderer::add_instances_of(const Scene& scene) {
  for (const SceneInstance& instance : scene.instances()) instances_.push_back(instance.id);
}

FrameDesc SceneRenderer::filled(FrameDesc frame) {
  boxes_.clear();
  for (const Object& object : scene_->objects()) {
    const Pose pose = between(object.body.earlier_pose(), object.body.pose(), frame.alpha);
    for (const Part& part : object.description.parts)
      boxes_.push_back({combined(pose, part.pose), part.size, part.color});
  }
  frame.instances = instances_;
  frame.boxes = boxes_;
  frame.multisampled = has_meshes_;
  frame.camera.target = frame.camera.target + scene_->focus(frame.alpha);
  return frame;
}

}  // namespace polymote::render
