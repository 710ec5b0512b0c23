// Draws what surrounds the particles: the background, the ground, the props and the blocks.
#pragma once

#include <optional>
#include <vector>

#include "gl/programs.hpp"
#include "gl/viewpoint.hpp"
#include "tools/preview/blocks.hpp"

namespace polymote::render {

/// The ground leaves no depth. Its mirror image is drawn beneath it as real geometry, and everything is clipped at its
/// plane, so one depth buffer serves both worlds.
class Stage {
 public:
  Stage(View view, Programs& programs);

  /// Fills the scene's colour and depth. A Glow must be bound.
  void draw(const gl::Target& scene, const Viewpoint& viewpoint, std::span<const Block> blocks);

 private:
  void use(const gl::Program& program, const Viewpoint& viewpoint) const;
  void draw_backdrop(const Viewpoint& viewpoint, size_t shading_props) const;
  void draw_solids(const Viewpoint& viewpoint) const;
  void draw_each_prop(bool mirrored) const;
  gl::Region solid_region(const Viewpoint& viewpoint) const;

  View view_;
  std::vector<glm::vec4> prop_centres_;  // w is 1 for a cylinder
  std::vector<glm::vec4> prop_halves_;   // w is how far its shade reaches
  Programs& programs_;
  int samples_;
  SharedProgram sky_;
  SharedProgram ground_;
  SharedProgram prop_;
  SharedProgram block_;  // these two are compiled when the first block appears
  SharedProgram shadow_;
  Blocks blocks_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
  std::optional<gl::Target> multisampled_;
};

}  // namespace polymote::render
