// Draws the props that are meshes or height fields.
#pragma once

#include <vector>

#include "gl/base/mesh_buffers.hpp"
#include "tools/scene/view.hpp"

namespace polymote::render {

class MeshProps {
 public:
  /// Throws Error.
  explicit MeshProps(std::span<const MeshProp> props);

  /// The program in use is that of mesh_prop.vert. Positions are relative to `origin`.
  void draw(const gl::Program& program, const glm::dvec3& origin) const;

 private:
  struct Loaded {
    MeshProp prop;
    gl::MeshBuffers buffers;
    std::vector<gl::Object> textures;  // by part
  };

  std::vector<Loaded> loaded_;
};

}  // namespace polymote::render
