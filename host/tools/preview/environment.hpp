// Draws what surrounds the particles: the background, the ground, the props and the boxes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gl/base/program_cache.hpp"
#include "gl/base/view_uniforms.hpp"
#include "tools/preview/frame_desc.hpp"
#include "tools/preview/mesh_props.hpp"

namespace polymote::render {

/// How many samples a picture of this size is given for its hard edges. It is 1 or less if it can have no more.
int samples_for(Size size);

/// The ground leaves no depth. Its mirror image is drawn beneath it as real geometry, and everything is clipped at its
/// plane, so one depth buffer serves both worlds.
class PreviewEnvironment {
 public:
  PreviewEnvironment(View view, gl::ProgramCache& programs);

  /// Fills the scene's colour and depth. The particles' light must be bound as uniform block 0. That and the
  /// viewpoint are relative to `origin`.
  void draw(const gl::Target& scene, const gl::ViewUniforms& viewpoint, const glm::dvec3& origin,
            std::span<const BoxInstance> boxes);

 private:
  void place_props(const glm::dvec3& origin);
  void upload(std::span<const BoxInstance> boxes, const glm::dvec3& origin);
  void use(const gl::Program& program, const gl::ViewUniforms& viewpoint) const;
  void draw_backdrop(const gl::ViewUniforms& viewpoint, size_t shading_props) const;
  void draw_solids(const gl::ViewUniforms& viewpoint, const glm::dvec3& origin) const;
  void draw_each_prop(bool mirrored) const;
  gl::Region solid_region(const gl::ViewUniforms& viewpoint) const;

  View view_;
  std::vector<glm::vec4> prop_centres_;  // w is 1 for a cylinder
  std::vector<glm::vec4> prop_halves_;   // w is how far its shade reaches
  gl::ProgramCache& programs_;
  gl::SharedProgram sky_;
  gl::SharedProgram ground_;
  gl::SharedProgram prop_;
  MeshProps mesh_props_;
  gl::SharedProgram mesh_prop_;  // null if there are none
  gl::SharedProgram box_;        // these two are compiled when the first box appears
  gl::SharedProgram shadow_;
  std::vector<std::array<glm::vec4, 4>> boxes_;  // the centre, half size, rotation and colour of each instance
  gl::Object box_buffer_{gl::Kind::buffer};
  gl::Object box_vertex_array_{gl::Kind::vertex_array};
  gl::Object no_vertices_{gl::Kind::vertex_array};
  std::optional<gl::Target> multisampled_;
};

}  // namespace polymote::render
