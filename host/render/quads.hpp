// Draws runs of quads whose corners a vertex shader makes from gl_VertexID.
#pragma once

#include "render/gl.hpp"

namespace polymote::render {

/// The quad is `gl_VertexID >> 2`. Bit 0 of the rest is its corner's x, and bit 1 its y.
class Quads {
 public:
  Quads();

  /// With the program in use.
  void draw(size_t first, size_t count) const;

 private:
  gl::Object vertex_array_{gl::Kind::vertex_array};
  gl::Object indices_{gl::Kind::buffer};
};

}  // namespace polymote::render
