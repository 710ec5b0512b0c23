#include "tools/preview/overdraw_view.hpp"

#include <polymote/draft/editing.h>

#include <polymote/draft/plugin_support.hpp>

#include "gl/shaders.hpp"
#include "render/shaders.hpp"
#include "tools/preview/frame_desc.hpp"

namespace polymote::render {

OverdrawView::OverdrawView(gl::ProgramCache& programs)
    : fill_(programs.get({gl::shaders::screen_vert}, {shaders::fill_frag})) {}

void OverdrawView::draw(pm_renderer* renderer, const std::function<void()>& draw_particles, Size size,
                        GLuint framebuffer) {
  if (!target_ || target_->size != size) target_.emplace(size, gl::TargetFormat{GL_RGBA16F, GL_DEPTH24_STENCIL8});
  target_->bind();
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  pm_draft_renderer_use_stencil(renderer, true);
  const ScopeExit restore_state([&] {
    pm_draft_renderer_use_stencil(renderer, false);
    glDisable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 0, ~0U);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
  });
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
  draw_particles();

  glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
  glEnable(GL_STENCIL_TEST);
  glBindVertexArray(no_vertices_.name());
  fill_->use();
  for (const auto& [least, color] : overdraw_bands) {
    glStencilFunc(GL_LEQUAL, least, ~0U);
    fill_->set("color", glm::vec3(color[0], color[1], color[2]) / 255.0F);
    gl::draw_screen();
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl::blit(target_->framebuffer.name(), GL_COLOR_BUFFER_BIT, {{0, 0}, {size.width, size.height}});
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl::check("drawing the overdraw view");
}

}  // namespace polymote::render
