// Draws particles as camera-facing sprites, straight from their columns.
#pragma once

#include <vector>

#include "particles/effect.hpp"
#include "render/textures.hpp"
#include "render/viewpoint.hpp"

namespace polymote::render {

class Sprites {
 public:
  /// Loads the effect's textures. Throws Error.
  Sprites(const EffectDescription& effect, DiagnosticSink warn);

  /// One instanced draw for each emitter that has particles, in file order. It tests depth and does not write it.
  void draw(const Instance& instance, const Viewpoint& viewpoint);

 private:
  struct Layer {
    const gl::Object* texture = nullptr;
    gl::Object columns{gl::Kind::buffer};
    bool warned = false;
  };

  void draw_emitter(Layer& layer, const EmitterState& emitter, const Viewpoint& viewpoint);

  DiagnosticSink warn_;
  gl::Program program_;
  gl::Object vertex_array_{gl::Kind::vertex_array};
  Textures textures_;
  std::vector<Layer> layers_;  // one for each emitter
};

}  // namespace polymote::render
