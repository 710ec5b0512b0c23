// Draws what surrounds the particles: the background, the ground and the props.
#pragma once

#include <optional>
#include <vector>

#include "render/glow.hpp"
#include "render/viewpoint.hpp"

namespace polymote::render {

/// The ground leaves no depth. Its mirror image is drawn beneath it as real geometry, and everything is clipped at its
/// plane, so one depth buffer serves both worlds and a sprite shares a draw with its reflection.
class Stage {
 public:
  explicit Stage(View view);

  /// Fills the scene's colour and depth.
  void draw(const gl::Target& scene, const Viewpoint& viewpoint, const Glow& glow);

 private:
  void use(const gl::Program& program, const Viewpoint& viewpoint, const Glow& glow) const;
  void draw_backdrop(const Viewpoint& viewpoint, const Glow& glow, size_t shading_props) const;
  void draw_props(const Viewpoint& viewpoint, const Glow& glow) const;
  void draw_each_prop(bool mirrored) const;
  gl::Region prop_region(const Viewpoint& viewpoint) const;

  View view_;
  std::vector<glm::vec4> prop_centres_;  // w is 1 for a cylinder
  std::vector<glm::vec4> prop_halves_;   // w is how far its shade reaches
  gl::Program sky_;
  gl::Program ground_;
  gl::Program prop_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
  std::optional<gl::Target> multisampled_;
};

}  // namespace polymote::render
