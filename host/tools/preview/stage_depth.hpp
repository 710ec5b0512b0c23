// A copy of the stage's depth, for soft.glsl to read while the real one is being tested against.
#pragma once

#include "gl/viewpoint.hpp"

namespace polymote::render {

class StageDepth {
 public:
  /// The scene must be bound. The copy is left on `stage_depth_unit`.
  void copy(const gl::Target& scene) {
    const Size size = scene.size();
    gl::bind_texture(stage_depth_unit, texture_);
    if (std::exchange(size_, size) != size) {
      glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size.width, size.height, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                   nullptr);
    }
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, size.width, size.height);
  }

 private:
  Size size_;
  gl::Object texture_ = gl::make_texture();
};

}  // namespace polymote::render
