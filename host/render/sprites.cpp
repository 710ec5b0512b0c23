#include "render/sprites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/shaders.hpp"

namespace polymote::render {
namespace {

/// The inputs of sprite.vert, by location.
constexpr std::array<size_t, 10> drawn_fields{field::x, field::y, field::z,    field::r,      field::g,
                                              field::b, field::a, field::size, field::aspect, field::angle};

/// How many times over an emitter may cover the picture. Thousands of sprites that each fill it would keep a software
/// rasteriser busy for minutes, and make a GPU's watchdog reset it.
constexpr int max_overdraw = 256;

/// About how much of the picture a sprite covers, from 0 to 1.
float share_of_picture(const Viewpoint& viewpoint, const glm::vec3& position, float width, float height) {
  const glm::vec3 offset = position - viewpoint.eye;
  const float depth = glm::dot(offset, viewpoint.forward);
  if (!(depth > 0 && width > 0 && height > 0)) return 0;

  const glm::vec2 view = viewpoint.half_view * depth;
  const glm::vec2 centre(glm::dot(offset, viewpoint.right), glm::dot(offset, viewpoint.up));
  const float reach = (width + height) / 2;
  if (std::abs(centre.x) - reach > view.x || std::abs(centre.y) - reach > view.y) return 0;

  const float across = 2 * (view.x + view.y);
  const float by_area = std::min(width, across) * std::min(height, across) / (4 * view.x * view.y);
  const float by_reach = std::min(reach / view.x, 1.0F) * std::min(reach / view.y, 1.0F);
  return by_area < by_reach ? by_area : by_reach;
}

size_t rows_within_overdraw(const Columns& particles, const Viewpoint& viewpoint) {
  const auto x = particles.floats(field::x);
  const auto y = particles.floats(field::y);
  const auto z = particles.floats(field::z);
  const auto size = particles.floats(field::size);
  const auto aspect = particles.floats(field::aspect);
  double covered = 0;
  for (size_t row = 0; row < particles.size(); ++row) {
    covered += share_of_picture(viewpoint, {x[row], y[row], z[row]}, size[row], size[row] * std::abs(aspect[row]));
    if (covered > max_overdraw) return row;
  }
  return particles.size();
}

/// The columns go end to end in the buffer, so the CPU packs nothing.
void upload(const gl::Object& buffer, const Columns& particles, size_t rows) {
  const auto column_bytes = static_cast<GLsizeiptr>(rows * sizeof(float));
  glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
  glBufferData(GL_ARRAY_BUFFER, column_bytes * std::ssize(drawn_fields), nullptr, GL_STREAM_DRAW);
  gl::check("making room for the particles");
  for (GLuint location = 0; location < drawn_fields.size(); ++location) {
    const GLintptr offset = column_bytes * location;
    glBufferSubData(GL_ARRAY_BUFFER, offset, column_bytes, particles.floats(drawn_fields.at(location)).data());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes a buffer's offset as a pointer.
    glVertexAttribPointer(location, 1, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<const void*>(offset));
  }
}

}  // namespace

Sprites::Sprites(const EffectDescription& effect, DiagnosticSink warn)
    : warn_(std::move(warn)), program_({shaders::viewpoint_glsl, shaders::sprite_vert}, {shaders::sprite_frag}) {
  for (const EmitterDescription& emitter : effect.emitters) layers_.push_back({&textures_.of(emitter.look)});

  glBindVertexArray(vertex_array_.name());
  for (GLuint location = 0; location < drawn_fields.size(); ++location) {
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location, 1);
  }
}

void Sprites::draw(const Instance& instance, const Viewpoint& viewpoint) {
  program_.use();
  viewpoint.apply(program_);
  glBindVertexArray(vertex_array_.name());
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glEnable(GL_CLIP_DISTANCE0);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

  for (size_t index = 0; index < instance.emitter_count(); ++index) {
    draw_emitter(layers_.at(index), instance.emitter(index), viewpoint);
  }

  glDisable(GL_BLEND);
  glDisable(GL_CLIP_DISTANCE0);
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
}

void Sprites::draw_emitter(Layer& layer, const EmitterState& emitter, const Viewpoint& viewpoint) {
  const size_t rows = rows_within_overdraw(emitter.particles, viewpoint);
  if (rows < emitter.particles.size() && !std::exchange(layer.warned, true)) {
    warn_({Severity::warning, emitter.description.where,
           fmt::format("the sprites of '{}' cover the picture more than {} times over, so only {} of {} are drawn; "
                       "make them smaller or fewer",
                       emitter.description.name, max_overdraw, rows, emitter.particles.size())});
  }
  if (rows == 0) return;

  upload(layer.columns, emitter.particles, rows);
  gl::bind_texture(0, *layer.texture);
  program_.set("covering", emitter.description.look.blend == Blend::alpha ? 1.0F : 0.0F);
  // A sprite is two triangles, and its mirror image two more.
  glDrawArraysInstanced(GL_TRIANGLES, 0, viewpoint.reflects() ? 12 : 6, static_cast<GLsizei>(rows));
}

}  // namespace polymote::render
