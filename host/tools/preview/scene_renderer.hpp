// Draws a playing scene: its effects, and its objects as lit boxes, through a camera that may follow one.
#pragma once

#include <vector>

#include "tools/preview/preview_renderer.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::render {

/// As for PreviewRenderer, but the scene, which outlives it, supplies each frame's instances and boxes.
class SceneRenderer {
 public:
  explicit SceneRenderer(const Scene& scene) : renderer_(scene.client(), {}) { set_scene(scene, true); }

  /// Draws this scene from now on. If it throws Error, it still draws the last.
  void set_scene(const Scene& scene, bool view_changed);
  /// Until the next `set_scene`, it also draws the instances of this scene, which has the same client.
  void add_instances_of(const Scene& scene);

  void draw(const FrameDesc& frame, Size size) { renderer_.draw(filled(frame), size); }
  Image capture(const FrameDesc& frame, Size size) { return renderer_.capture(filled(frame), size); }

 private:
  FrameDesc filled(FrameDesc frame);

  const Scene* scene_ = nullptr;
  PreviewRenderer renderer_;
  bool has_meshes_ = false;
  std::vector<pm_instance_id> instances_;
  std::vector<BoxInstance> boxes_;
};

}  // namespace polymote::render
