// Gives each command of a frame its canvas, its blend state, and the copies of the picture that it reads.
#pragma once

#include <span>
#include <vector>

#include "gl/renderer/offscreen_layer.hpp"
#include "gl/renderer/particle_pass.hpp"

namespace polymote::renderer {

/// A command, with the list that it is in.
struct Step {
  const pm_draw_list* list;
  const pm_draw_command* command;
  const Pipeline* pipeline;

  const pm_material& material() const { return *command->material; }
  bool is_opaque() const { return material().blend == PM_BLEND_OPAQUE; }
};

/// It lasts for one frame, within a StateGuard that has begun drawing.
class Compositor {
 public:
  Compositor(const Capabilities& capabilities, ParticlePass& pass, OffscreenLayer& layer,
             const pm_draft_draw_list& lists, const gl::ViewUniforms& view, const TargetInfo& target)
      : capabilities_(capabilities), pass_(pass), layer_(layer), lists_(lists), view_(view), target_(target) {}

  /// The opaque steps come first. Throws Error.
  void draw(std::span<const Step> steps);

 private:
  Canvas::Kind canvas_for(std::span<const Step> steps) const;
  void draw_in_one_space(std::span<const Step> steps);
  void draw_opaque(std::span<const Step> steps);
  void draw_distortion(std::span<const Step> steps);
  void draw_blended(const Step& step);
  void copy_what_it_reads(const Step& step);
  void set_blend(GLint source, GLint destination, GLint equation = GL_FUNC_ADD) const;

  const Capabilities& capabilities_;
  ParticlePass& pass_;
  OffscreenLayer& layer_;
  const pm_draft_draw_list& lists_;
  const gl::ViewUniforms& view_;
  const TargetInfo& target_;

  Canvas canvas_;
  bool has_depth_ = false;    // the copy is bound, and up to date
  bool has_color_ = false;    // a copy of this canvas is bound
  size_t color_readers_ = 0;  // among the frame's steps
  size_t readers_drawn_ = 0;
};

}  // namespace polymote::renderer
