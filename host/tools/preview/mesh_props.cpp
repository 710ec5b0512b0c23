#include "tools/preview/mesh_props.hpp"

#include "common/camera/viewpoint.hpp"

namespace polymote::render {

MeshProps::MeshProps(std::span<const MeshProp> props) {
  for (const MeshProp& prop : props) {
    Loaded& loaded = loaded_.emplace_back(Loaded{prop, {prop.mesh->vertices, prop.mesh->indices}});
    for (const PropMesh::Part& part : prop.mesh->parts)
      loaded.textures.push_back(gl::upload_texture(part.texture, part.pixels.data()));
  }
}

void MeshProps::draw(const gl::Program& program, const glm::dvec3& origin) const {
  for (const auto& [prop, buffers, textures] : loaded_) {
    program.set("prop_position", glm::vec3(to_dvec3(prop.position) - origin));
    program.set("prop_size", to_vec3(prop.size));
    program.set("prop_color", to_vec3(prop.color));
    buffers.bind();
    for (size_t part = 0; part < textures.size(); ++part) {
      gl::bind_texture(0, textures[part]);
      gl::MeshBuffers::draw(prop.mesh->parts[part].range);
    }
  }
}

}  // namespace polymote::render
