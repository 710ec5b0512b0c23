#include "gl/renderer/offscreen_layer.hpp"

#include <array>

#include "gl/shaders.hpp"
#include "renderer/shaders.hpp"

namespace polymote::renderer {
namespace {

void clear_depth(const TargetInfo& target) {
  const float farthest = target.reversed_depth ? 0 : 1;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  glDepthMask(GL_FALSE);
}

}  // namespace

/// It is left bound for drawing.
const gl::Target& OffscreenLayer::fit(std::optional<gl::Target>& copy, const TargetInfo& target,
                                      const gl::TargetFormat& format) {
  constexpr int step = 64;  // so that dragging a window's corner does not make new buffers in every frame
  const glm::ivec2 had = copy ? glm::ivec2(copy->size.width, copy->size.height) : glm::ivec2(0);
  const glm::ivec2 size = glm::max(had, (target.region.high + step - 1) / step * step);
  if (size != had) copy.emplace(Size{size.x, size.y}, format, context_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer.name());
  return *copy;
}

const gl::Object& OffscreenLayer::copy_depth(const TargetInfo& target) {
  const bool has_depth = target.format.depth != GL_NONE;
  const auto source = static_cast<GLuint>(integer(GL_DRAW_FRAMEBUFFER_BINDING));
  const gl::Target& copy = fit(depth_, target, {.depth = has_depth ? target.format.depth : GL_DEPTH_COMPONENT24});
  if (has_depth || (has_own_depth_ && source != target.framebuffer)) {
    gl::blit(source, GL_DEPTH_BUFFER_BIT, target.region);
  } else {
    clear_depth(target);
  }
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, source);
  return copy.depth;
}

void OffscreenLayer::begin(const TargetInfo& target, bool needs_depth) {
  const bool has_depth = target.format.depth != GL_NONE;
  if (needs_depth && !has_depth && !std::exchange(has_own_depth_, true)) layer_.reset();
  fit(layer_, target, {GL_RGBA16F, has_own_depth_ ? GL_DEPTH_COMPONENT24 : target.format.depth, target.format.samples});
  glClearBufferfv(GL_COLOR, 0, std::array<float, 4>{}.data());
  if (has_depth) gl::blit(target.framebuffer, GL_DEPTH_BUFFER_BIT, target.region);
  if (has_own_depth_) clear_depth(target);
}

void OffscreenLayer::return_depth(const TargetInfo& target) const {
  if (has_own_depth_) return;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
  gl::blit(layer_->framebuffer.name(), GL_DEPTH_BUFFER_BIT, target.region);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, layer_->framebuffer.name());
}

void OffscreenLayer::composite(const TargetInfo& target, gl::ProgramCache& programs) {
  const gl::Target* particles = &*layer_;
  if (target.format.samples > 0) {
    particles = &fit(resolved_, target, {.color = GL_RGBA16F});
    gl::blit(layer_->framebuffer.name(), GL_COLOR_BUFFER_BIT, target.region);
  }
  const gl::Target& picture = fit(picture_, target, {.color = target.format.color});
  // Which buffer is read is part of the game's framebuffer, and not of the context.
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
  const GLint read_buffer = integer(GL_READ_BUFFER);
  glReadBuffer(target.color_buffer);
  gl::blit(target.framebuffer, GL_COLOR_BUFFER_BIT, target.region);
  glReadBuffer(read_buffer);

  using namespace gl::shaders;
  if (!overlay_) overlay_ = programs.get({screen_vert}, {layers_glsl, tone_glsl, shaders::overlay_frag});
  overlay_->use();
  overlay_->set("backdrop_layer", 1);
  gl::bind_texture(1, picture.color);
  gl::bind_texture(0, particles->color);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
  glBindVertexArray(no_vertices_.name());
  gl::draw_screen();
}

}  // namespace polymote::renderer
