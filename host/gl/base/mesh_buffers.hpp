// A mesh's vertices and indices, and a texture's pixels, as OpenGL objects.
#pragma once

#include <polymote/draw_list.h>

#include "gl/base/objects.hpp"

namespace polymote::gl {

/// A vertex's position, normal, uv and colour are the attributes at locations 0 to 3.
class MeshBuffers {
 public:
  /// It leaves the bindings as they are. Throws Error.
  MeshBuffers(std::span<const pm_mesh_vertex> vertices, std::span<const uint32_t> indices,
              const Context* context = nullptr);

  void bind() const { glBindVertexArray(vertex_array_.name()); }
  /// It must be bound.
  static void draw(const pm_mesh_part& part, size_t instances = 1);

 private:
  Object vertex_array_;
  Object vertices_;
  Object indices_;
};

/// With its mipmaps, filter and wrapping. `pixels` are PM_PIXELS_LINEAR16, or null. It is left bound. Throws Error.
Object upload_texture(const pm_texture& texture, const void* pixels, const Context* context = nullptr);

}  // namespace polymote::gl
