// The OpenGL state in which particles are drawn.
#pragma once

#include "gl/gl.hpp"

namespace polymote::render {

/// While it lives, depth is tested and not written, gl_ClipDistance[0] is obeyed, and fragments are premultiplied: one
/// with no alpha only adds light. So every Blend is the same state, and can share a draw with the others.
class Blending {
 public:
  Blending() {
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  }
  Blending(const Blending&) = delete;
  Blending& operator=(const Blending&) = delete;
  ~Blending() {
    glDisable(GL_BLEND);
    glDisable(GL_CLIP_DISTANCE0);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
  }
};

}  // namespace polymote::render
