// Draws a playing scene: its effects, and its objects as lit blocks, through a camera that may follow one.
#pragma once

#include <vector>

#include "tools/preview/renderer.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::render {

/// As for Renderer, but the scene, which outlives it, supplies each shot's instances and blocks.
class SceneRenderer {
 public:
  SceneRenderer(const Scene& scene, const DiagnosticSink& warn);

  /// Draws this scene from now on. Unless `files_changed`, its effects must have the looks of the last one's. If it
  /// throws Error, it still draws the last.
  void follow(const Scene& scene, bool files_changed);

  void draw(const Shot& shot, Size size) { renderer_.draw(filled(shot), size); }
  Image capture(const Shot& shot, Size size) { return renderer_.capture(filled(shot), size); }

 private:
  Shot filled(Shot shot);

  const Scene* scene_;
  Renderer renderer_;
  std::vector<const Instance*> instances_;
  std::vector<Block> blocks_;
};

}  // namespace polymote::render
