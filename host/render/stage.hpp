// Draws what surrounds the particles: the background, the ground and the props.
#pragma once

#include <vector>

#include "render/glow.hpp"
#include "render/viewpoint.hpp"

namespace polymote::render {

/// The ground leaves no depth. Its mirror image is drawn beneath it as real geometry, and everything is clipped at its
/// plane, so one depth buffer serves both worlds and a sprite shares a draw with its reflection.
class Stage {
 public:
  explicit Stage(View view);

  /// Fills the bound target's colour and depth.
  void draw(const Viewpoint& viewpoint, const Glow& glow) const;

 private:
  void use(const gl::Program& program, const Viewpoint& viewpoint, const Glow& glow) const;
  void draw_props(bool mirrored) const;

  View view_;
  std::vector<glm::vec4> prop_centres_;  // w is 1 for a cylinder
  std::vector<glm::vec4> prop_halves_;
  gl::Program backdrop_;
  gl::Program prop_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
};

}  // namespace polymote::render
