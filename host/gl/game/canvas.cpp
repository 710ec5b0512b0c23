#include "gl/game/canvas.hpp"

#include <array>
#include <glm/common.hpp>

#include "gl/viewpoint.hpp"
#include "render/shaders.hpp"

namespace polymote::draw {
namespace {

namespace gl = render::gl;

/// Sizes are rounded up to this, so that dragging a window's corner does not make new buffers in every frame.
constexpr int size_step = 64;

/// To the framebuffer that is bound for drawing.
gl::Object attach(GLenum attachment, GLenum format, glm::ivec2 size, GLint samples) {
  if (samples > 0) {
    gl::Object buffer(gl::Kind::renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
    return buffer;
  }
  gl::Object texture = gl::make_texture();
  const auto [channels, type] = attachment == GL_DEPTH_STENCIL_ATTACHMENT
                                    ? std::pair(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8)
                                : attachment == GL_DEPTH_ATTACHMENT ? std::pair(GL_DEPTH_COMPONENT, GL_FLOAT)
                                                                    : std::pair(GL_RGBA, GL_UNSIGNED_BYTE);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0, channels, type, nullptr);
  glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name(), 0);
  return texture;
}

/// To the framebuffer that is bound for drawing, resolving samples if that has none.
void copy(GLuint from, GLbitfield what, const gl::Region& region) {
  const auto [low, high] = region;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBlitFramebuffer(low.x, low.y, high.x, high.y, low.x, low.y, high.x, high.y, what, GL_NEAREST);
}

/// Which buffer is read is part of the game's framebuffer, and not of the context.
void copy_picture(const Destination& destination) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, destination.framebuffer);
  const GLint read_buffer = integer(GL_READ_BUFFER);
  glReadBuffer(destination.color_buffer);
  copy(destination.framebuffer, GL_COLOR_BUFFER_BIT, destination.region);
  glReadBuffer(read_buffer);
}

}  // namespace

Canvas::Sheet::Sheet(glm::ivec2 extent, const Layout& layout) : size(extent) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  if (layout.color != GL_NONE) {
    color.emplace(attach(GL_COLOR_ATTACHMENT0, layout.color, size, layout.samples));
  } else {
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
  }
  if (layout.depth != GL_NONE) {
    const bool stencil = layout.depth == GL_DEPTH24_STENCIL8 || layout.depth == GL_DEPTH32F_STENCIL8;
    depth.emplace(
        attach(stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT, layout.depth, size, layout.samples));
  }
  gl::require_memory(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE,
                     "making a copy of the framebuffer");
}

/// It is left bound for drawing.
const Canvas::Sheet& Canvas::fit(std::optional<Sheet>& sheet, const Destination& destination, const Layout& layout) {
  const glm::ivec2 had = sheet ? sheet->size : glm::ivec2(0);
  const glm::ivec2 size = glm::max(had, (destination.region.high + size_step - 1) / size_step * size_step);
  if (size != had) sheet.emplace(size, layout);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, sheet->framebuffer.name());
  return *sheet;
}

void Canvas::copy_depth(const Destination& destination) {
  const bool has_depth = destination.layout.depth != GL_NONE;
  const Sheet& sheet = fit(depth_, destination, {.depth = has_depth ? destination.layout.depth : GL_DEPTH_COMPONENT24});
  if (has_depth) {
    copy(destination.framebuffer, GL_DEPTH_BUFFER_BIT, destination.region);
  } else {
    const float farthest = destination.reversed_depth ? 0 : 1;
    glDepthMask(GL_TRUE);
    glClearBufferfv(GL_DEPTH, 0, &farthest);
    glDepthMask(GL_FALSE);
  }
  gl::bind_texture(render::stage_depth_unit, *sheet.depth);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination.framebuffer);
}

void Canvas::begin_layer(const Destination& destination) {
  glDisable(GL_FRAMEBUFFER_SRGB);
  const Sheet& layer = fit(layer_, destination, {GL_RGBA16F, destination.layout.depth, destination.layout.samples});
  glClearBufferfv(GL_COLOR, 0, std::array<float, 4>{}.data());
  if (layer.depth) copy(destination.framebuffer, GL_DEPTH_BUFFER_BIT, destination.region);
}

void Canvas::end_layer(const Destination& destination, render::Programs& programs) {
  const Sheet* particles = &*layer_;
  if (destination.layout.samples > 0) {
    particles = &fit(resolved_, destination, {.color = GL_RGBA16F});
    copy(layer_->framebuffer.name(), GL_COLOR_BUFFER_BIT, destination.region);
  }
  const Sheet& picture = fit(picture_, destination, {.color = destination.layout.color});
  copy_picture(destination);

  if (!overlay_) {
    using namespace render::shaders;
    overlay_ = programs.of({screen_vert}, {finite_glsl, layers_glsl, tone_glsl, overlay_frag});
  }
  overlay_->use();
  overlay_->set("stage_layer", 1);
  gl::bind_texture(1, *picture.color);
  gl::bind_texture(0, *particles->color);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination.framebuffer);
  glBindVertexArray(no_vertices_.name());
  glDisable(GL_DEPTH_TEST);
  gl::draw_screen();
}

}  // namespace polymote::draw
