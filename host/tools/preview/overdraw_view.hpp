// A heat map of how many times the particles cover each pixel, which the stencil buffer counts.
#pragma once

#include <polymote/renderer.h>

#include <functional>
#include <optional>

#include "gl/base/program_cache.hpp"

namespace polymote::render {

class OverdrawView {
 public:
  explicit OverdrawView(gl::ProgramCache& programs);

  /// `draw_particles` draws with this renderer, into whichever framebuffer is bound. Throws Error.
  void draw(pm_renderer* renderer, const std::function<void()>& draw_particles, Size size, GLuint framebuffer);

 private:
  gl::SharedProgram fill_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
  std::optional<gl::Target> target_;
};

}  // namespace polymote::render
