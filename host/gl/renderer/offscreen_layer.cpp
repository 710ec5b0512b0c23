#include "gl/renderer/offscreen_layer.hpp"

#include <array>

#include "gl/renderer/particle_pass.hpp"
#include "gl/renderer/state_guard.hpp"
#include "gl/shaders.hpp"
#include "renderer/shaders.hpp"

namespace polymote::renderer {
namespace {

/// For depths that go back to the game. Mesa rounds them if they are copied without the stencil that they are packed
/// with.
constexpr GLbitfield whole_depth = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

const char* shader_of_layer(Canvas::Kind kind) {
  if (kind == Canvas::Kind::empty_layer) return shaders::overlay_frag;
  return kind == Canvas::Kind::light_layer ? shaders::light_layer_frag : shaders::srgb_layer_frag;
}

void clear_depth(const TargetInfo& target) {
  const float farthest = target.reversed_depth ? 0 : 1;
  StateGuard guard;
  guard.restore(glDepthMask, integer(GL_DEPTH_WRITEMASK));
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &farthest);
}

}  // namespace

/// It is left bound for drawing.
const gl::Target& OffscreenLayer::fit(Role role, const TargetInfo& target, const gl::TargetFormat& format) {
  constexpr int step = 64;  // so that dragging a window's corner does not make new buffers in every frame
  std::optional<gl::Target>& copy = buffers_[{role, format.color}];
  const glm::ivec2 had = copy ? glm::ivec2(copy->size.width, copy->size.height) : glm::ivec2(0);
  const glm::ivec2 size = glm::max(had, (target.region.high + step - 1) / step * step);
  if (!copy || size != had) copy.emplace(Size{size.x, size.y}, format, context_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer.name());
  return *copy;
}

const gl::Object& OffscreenLayer::copy_depth(const TargetInfo& target, const Canvas& canvas) {
  const bool has_depth = target.format.depth != GL_NONE;
  const gl::Target& copy = fit(Role::depth, target, {.depth = has_depth ? target.format.depth : GL_DEPTH_COMPONENT24});
  if (has_depth || canvas.own_depth) {
    gl::blit(canvas.framebuffer, GL_DEPTH_BUFFER_BIT, target.region);
  } else {
    clear_depth(target);
  }
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas.framebuffer);
  return copy.depth;
}

const gl::Object& OffscreenLayer::copy_color(const TargetInfo& target, const Canvas& canvas) {
  return copy_color(Role::scene, target, canvas).color;
}

const gl::Target& OffscreenLayer::copy_color(Role role, const TargetInfo& target, const Canvas& from) {
  const gl::Target& copy = fit(role, target, {.color = from.color});
  StateGuard guard;
  guard.enable(GL_FRAMEBUFFER_SRGB, false);  // Drivers differ over whether a copy converts.
  // Which buffer is read is part of the game's framebuffer, and not of the context.
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from.framebuffer);
  guard.restore(glReadBuffer, integer(GL_READ_BUFFER));
  glReadBuffer(from.color_buffer);
  gl::blit(from.framebuffer, GL_COLOR_BUFFER_BIT, target.region);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, from.framebuffer);
  return copy;
}

Canvas OffscreenLayer::begin(const TargetInfo& target, Canvas::Kind kind, bool needs_depth) {
  const bool own_depth = needs_depth && target.format.depth == GL_NONE;
  const bool floats = kind != Canvas::Kind::srgb_layer;
  const GLenum color = floats ? GL_RGBA16F : GL_RGBA8;
  picture_ = &copy_color(
      Role::picture, target,
      {.framebuffer = target.framebuffer, .color_buffer = target.color_buffer, .color = target.format.color});
  layer_ = &fit(own_depth ? Role::layer_with_depth : Role::layer, target,
                {color, own_depth ? GL_DEPTH_COMPONENT24 : target.format.depth, target.format.samples});
  if (own_depth) clear_depth(target);
  if (target.format.depth != GL_NONE)
    gl::blit(target.framebuffer, needs_depth ? whole_depth : GL_DEPTH_BUFFER_BIT, target.region);
  if (kind == Canvas::Kind::empty_layer) {
    glClearBufferfv(GL_COLOR, 0, std::array<float, 4>{}.data());
  } else {
    use_program(shader_of_layer(kind), false).set("holds_light", target.linear);
    gl::bind_texture(1, picture_->color);
    gl::bind_texture(0, picture_->color);
    draw_screen(layer_->framebuffer.name(), false);
  }
  return {.kind = kind,
          .framebuffer = layer_->framebuffer.name(),
          .color = color,
          .floats = floats,
          .own_depth = own_depth};
}

void OffscreenLayer::return_depth(const TargetInfo& target, const Canvas& layer) {
  if (layer.own_depth) return;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer);
  gl::blit(layer.framebuffer, whole_depth, target.region);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, layer.framebuffer);
}

void OffscreenLayer::composite(const TargetInfo& target, const Canvas& layer) {
  const gl::Target& particles = target.format.samples > 0 ? copy_color(Role::resolved, target, layer) : *layer_;
  use_program(shader_of_layer(layer.kind), true).set("holds_light", target.linear);
  gl::bind_texture(1, picture_->color);
  gl::bind_texture(0, particles.color);
  draw_screen(target.framebuffer, true);
}

void OffscreenLayer::begin_offsets(const TargetInfo& target) {
  constexpr std::array<float, 4> none{0, 0, 0, -2};  // nearer than any depth
  fit(Role::offsets, target, {.color = GL_RGBA32F});
  glClearBufferfv(GL_COLOR, 0, none.data());
}

void OffscreenLayer::distort(const TargetInfo& target, const Canvas& canvas) {
  const gl::Object& picture = copy_color(Role::resolved, target, canvas).color;
  const gl::Object& offsets = fit(Role::offsets, target, {.color = GL_RGBA32F}).color;
  const gl::Program& program = use_program(shaders::distort_frag, true);
  gl::bind_texture(1, picture);
  gl::bind_texture(0, offsets);
  program.set("picture", 1);
  program.set("depths", unit::scene_depth);
  program.set("depth_sense", target.reversed_depth ? -1.0F : 1.0F);
  program.set("first_pixel", glm::vec2(target.region.low));
  program.set("last_pixel", glm::vec2(target.region.high - 1));
  draw_screen(canvas.framebuffer, false);
}

const gl::Program& OffscreenLayer::use_program(const char* main, bool finishes) {
  using namespace gl::shaders;
  gl::SharedProgram& program = passes_[{main, finishes}];
  const char* const choice = finishes ? "const bool finishes = true;\n" : "const bool finishes = false;\n";
  if (!program) program = programs_.get({screen_vert}, {choice, layers_glsl, tone_glsl, main});
  program->use();
  program->set("backdrop_layer", 1);
  return *program;
}

/// It replaces the colours. Its alpha either replaces the framebuffer's too, or covers it.
void OffscreenLayer::draw_screen(GLuint framebuffer, bool keeps_alpha) const {
  StateGuard guard;
  guard.enable(GL_CLIP_DISTANCE0, false);
  guard.enable(GL_DEPTH_TEST, false);
  set_blend_factors(capabilities_, {GL_ONE, GL_ZERO, GL_ONE, keeps_alpha ? GL_ONE_MINUS_SRC_ALPHA : GL_ZERO});
  set_blend_equations(capabilities_.has_indexed_blending, GL_FUNC_ADD, GL_FUNC_ADD);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glBindVertexArray(no_vertices_.name());
  gl::draw_screen();
}

}  // namespace polymote::renderer
