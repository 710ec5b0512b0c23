// Draws runs of quads whose corners a vertex shader makes from gl_VertexID.
#pragma once

#include "gl/base/objects.hpp"

namespace polymote::renderer {

/// The quad is `gl_VertexID >> 2`. Bit 0 of the rest is its corner's x, and bit 1 its y.
class Quads {
 public:
  explicit Quads(const gl::Context* context);

  /// With the program in use.
  void draw(size_t first, size_t count) const;
  /// The same, by the commands in an indirect buffer.
  void draw_indirect(GLuint buffer, size_t commands) const;

 private:
  gl::Object vertex_array_;
  gl::Object indices_;
};

}  // namespace polymote::renderer
