// The game's OpenGL context: which one it is, and what state it has beyond that of OpenGL 3.3 core.
#pragma once

#include <memory>
#include <vector>

#include "gl/context_identity.hpp"
#include "gl/gl.hpp"

namespace polymote::draw {

class Context {
 public:
  /// The current one. Throws Refusal if there is none, or it is too old.
  Context();

  bool is_current() const;
  /// Throws Refusal.
  void require_current() const;

  bool has_clip_control = false;
  bool has_indexed_blending = false;
  bool has_pausing_feedback = false;
  GLint draw_buffers = 0;
  GLint longest_side = 0;          // of a framebuffer
  std::vector<GLenum> hindrances;  // what must be disabled while particles are drawn; at most 64

 private:
  void list_hindrances();

  std::shared_ptr<const render::ContextIdentity> identity_;
};

using render::gl::integer;

}  // namespace polymote::draw
