// What the game's OpenGL context has beyond OpenGL 3.3 core.
#pragma once

#include <vector>

#include "gl/base/objects.hpp"

namespace polymote::renderer {

using gl::integer;

/// Throws Error unless a desktop context is current, of at least this version, times ten. `advice` ends the message.
void require_version(int version, const char* advice);

struct Capabilities {
  /// Of the current context. Throws Error if it is too old.
  Capabilities();

  bool has_clip_control = false;
  bool has_indexed_blending = false;
  bool has_pausing_feedback = false;
  GLint draw_buffers = 0;
  GLint longest_side = 0;          // of a framebuffer
  size_t max_buffer_texels = 0;    // that a shader can read
  std::vector<GLenum> to_disable;  // while particles are drawn
};

}  // namespace polymote::renderer
