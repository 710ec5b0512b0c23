// Draws runs of quads whose corners a vertex shader makes from gl_VertexID.
#pragma once

#include "gl/gl.hpp"

namespace polymote::render {

/// The quad is `gl_VertexID >> 2`. Bit 0 of the rest is its corner's x, and bit 1 its y.
class Quads {
 public:
  /// As many as 16-bit indices reach.
  static constexpr size_t most_a_call = 16384;

  Quads();

  /// With the program in use.
  void draw(size_t first, size_t count) const;
  /// The same, by the commands at this offset in the bound indirect buffer.
  void draw_indirect(size_t offset, size_t commands) const;

 private:
  gl::Object vertex_array_{gl::Kind::vertex_array};
  gl::Object indices_{gl::Kind::buffer};
};

}  // namespace polymote::render
