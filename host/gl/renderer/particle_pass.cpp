#include "gl/renderer/particle_pass.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <vector>

#include "gl/renderer/mesh_pass.hpp"
#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer {
namespace {

constexpr size_t quads_a_call = PM_DRAFT_QUADS_A_DRAW;  // as many as 16-bit indices reach

/// The uniforms of soft.glsl, which turn the framebuffer's depths back into metres.
void set_depth_uniforms(const gl::Program& program, const Viewpoint& view, const TargetInfo& target) {
  const double slope = target.depth_slope();
  const double offset = target.depth_range.y - slope;
  const glm::dvec2 half_picture(view.half_picture());
  const glm::dvec2 z_a_pixel = glm::dvec2(view.z_plane) / half_picture;
  const double z_at_corner = view.z_plane.z - glm::dot(z_a_pixel, glm::dvec2(target.origin) + half_picture);
  const glm::vec4 plane =
      (target.reversed_depth ? -1.0 : 1.0) * glm::dvec4(slope * z_a_pixel, -1, slope * z_at_corner + offset);
  const double scale = slope * view.z_scale;
  program.set("pm_scene_depth", unit::scene_depth);
  program.set("pm_orthographic", view.orthographic);
  program.set("pm_depth_plane", std::span(&plane, 1));
  program.set("pm_depth_scale", static_cast<float>(view.orthographic ? 1 / scale : std::abs(scale)));
  program.set("pm_near_depth", static_cast<float>(slope * target.depth_convention().near_z() + offset));
}

/// The framebuffer's depth of a level plane is the dot product of this with a pixel's x, its y and 1.
glm::vec3 depth_of_level(double height, const Viewpoint& view, const TargetInfo& target) {
  const glm::dvec4 in_clip = glm::dvec4(0, 1, 0, -height) * glm::inverse(glm::dmat4(view.to_clip));
  const glm::dvec3 z = glm::dvec3(in_clip.x, in_clip.y, in_clip.w) / -in_clip.z;
  const glm::dvec2 half_picture(view.half_picture());
  const glm::dvec2 z_a_pixel = glm::dvec2(z) / half_picture;
  const double z_at_corner = z.z - glm::dot(z_a_pixel, glm::dvec2(target.origin) + half_picture);
  return glm::dvec3(target.depth_slope() * z_a_pixel, target.depth_slope() * (z_at_corner - 1) + target.depth_range.y);
}

/// Those of inputs.frag.
void set_place_uniforms(const gl::Program& program, const gl::ViewUniforms& view, const TargetInfo& target) {
  const glm::vec2 size(target.size.width, target.size.height);
  const double z_at_eye = (view.to_clip * glm::vec4(view.eye, 1)).z;
  program.set("pm_world_origin", view.world_origin);
  program.set("pm_top_left", glm::vec2(target.origin) + glm::vec2(0, target.top_down ? 0 : size.y));
  program.set("pm_to_bottom_right", glm::vec2(size.x, target.top_down ? size.y : -size.y));
  program.set("pm_first_pixel", glm::vec2(target.region.low));
  program.set("pm_last_pixel", glm::vec2(target.region.high - 1));
  program.set("pm_eye_depth", static_cast<float>(target.depth_slope() * (z_at_eye - 1) + target.depth_range.y));
  program.set("pm_scene_color", unit::scene_color);
  program.set("pm_has_ground", view.ground.has_value());
  if (view.ground) program.set("pm_ground_depth", depth_of_level(view.ground->height, view, target));
}

void set_view_uniforms(const gl::Program& program, const gl::ViewUniforms& view, const TargetInfo& target) {
  view.apply(program);
  set_depth_uniforms(program, view, target);
  program.set("pm_records", unit::records);
  program.set("pm_order", unit::order);
  program.set("pm_ribbon_sides", unit::order);
  program.set("pm_styles", unit::styles);
  program.set("pm_style_indices", unit::style_indices);
  program.set("pm_half_picture", view.half_picture());
  program.set("pm_origin", glm::vec2(target.origin));
  const bool mirrors = glm::dot(glm::cross(view.picture_x, view.picture_y), glm::cross(view.right, view.up)) < 0;
  program.set("pm_handedness", mirrors ? -1.0F : 1.0F);
}

}  // namespace

ParticlePass::ParticlePass(Pipelines& pipelines, const gl::Context* context)
    : sprites(context),
      pipelines_(pipelines),
      ribbons_(context),
      ribbon_sides_(context),
      styles_(context),
      sprite_styles_(context),
      ribbon_styles_(context),
      sprite_attributes_(context),
      ribbon_attributes_(context),
      record_texture_(gl::Kind::texture, context),
      order_texture_(gl::Kind::texture, context),
      style_texture_(gl::Kind::texture, context),
      style_index_texture_(gl::Kind::texture, context),
      attribute_texture_(gl::Kind::texture, context),
      vertex_array_(gl::Kind::vertex_array, context),
      indices_(gl::Kind::buffer, context) {
  // In a vertex shader, the quad is `gl_VertexID >> 2`. Bit 0 of the rest is its corner's x, and bit 1 its y.
  std::vector<uint16_t> indices;
  for (size_t quad = 0; quad < quads_a_call; ++quad) {
    for (const size_t corner : {0, 1, 3, 0, 3, 2}) indices.push_back(static_cast<uint16_t>(4 * quad + corner));
  }
  StateGuard guard;
  guard.restore(glBindVertexArray, integer(GL_VERTEX_ARRAY_BINDING));
  glBindVertexArray(vertex_array_.name());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(indices))), indices.data(), GL_STATIC_DRAW);
}

void ParticlePass::begin(const pm_draw_list& list) {
  if (list.sprite_attributes != nullptr)
    sprite_attributes_.upload(
        std::as_bytes(std::span(list.sprite_attributes, list.sprite_count * list.attribute_stride)));
  styled_ = list.style_count > 1;
  if (!styled_) return;
  styles_.upload(std::as_bytes(std::span(list.styles, list.style_count)));
  if (list.sprite_count > 0) sprite_styles_.upload(std::as_bytes(std::span(list.sprite_styles, list.sprite_count)));
}

void ParticlePass::draw(const pm_draft_draw_list& lists, const pm_draw_list& list, const pm_draw_command& command,
                        const gl::ViewUniforms& view, const TargetInfo& target, bool writes_zero) {
  const Pipeline& pipeline = pipelines_.get(*command.material);
  if (pipeline.failure && command.material->part_count == 1) return;
  glBindVertexArray(vertex_array_.name());
  pipeline.use(command);
  const gl::Program& program = *pipeline.program;
  set_view_uniforms(program, view, target);
  if (pipeline.lit_parts != 0) view.apply_lights(program);
  if (pipeline.reads_place) set_place_uniforms(program, view, target);
  if (command.material->blend == PM_BLEND_SUBTRACT) program.set("pm_subtracted", writes_zero ? 0.0F : 1.0F);
  program.set("pm_mirrored", &list == &lists.reflection);
  program.set("pm_styled", styled_);
  program.set("pm_first_style", 0);
  const bool has_attributes = pipeline.attribute_count > 0;
  if (command.kind == PM_DRAW_RIBBONS) {
    draw_ribbons(list, command);
  } else if (command.kind != PM_DRAFT_DRAW_DEVICE_SPRITES) {
    program.set("pm_sorted", false);
    bind_records(sprites.name(), 0, styled_ ? sprite_styles_.name() : 0);
    if (has_attributes)
      bind_attributes(program, list.sprite_attributes != nullptr ? sprite_attributes_.name() : sprites.name(),
                      list.attribute_stride);
    pipeline.mesh ? draw_meshes(pipeline, command) : draw_quads(command.first, command.count);
  } else {
    for (const pm_device_sprites& batch : std::span(lists.device_sprites + command.first, command.count)) {
      program.set("pm_sorted", batch.order != 0);
      program.set("pm_styled", batch.first_style != 0);
      program.set("pm_first_style", static_cast<int>(batch.first_style));
      if (has_attributes)
        bind_attributes(program, batch.attributes != 0 ? batch.attributes : batch.records, pipeline.attribute_count);
      bind_records(batch.records, batch.order, 0);
      pipeline.mesh ? draw_meshes(pipeline, *command.material->mesh, batch) : draw_indirect(batch);
    }
  }
}

void ParticlePass::draw_ribbons(const pm_draw_list& list, const pm_draw_command& command) {
  const std::span vertices(list.ribbon_vertices + command.first, command.count);
  // This is within the 65,536 texels that every driver lets a shader read. Two calls share the vertex between them.
  constexpr size_t vertices_a_call = 8192;
  for (size_t first = 0; first + 1 < vertices.size(); first += vertices_a_call - 1) {
    const std::span some = vertices.subspan(first, std::min(vertices_a_call, vertices.size() - first));
    ribbons_.upload(std::as_bytes(some));
    if (styled_)
      ribbon_styles_.upload(std::as_bytes(std::span(list.ribbon_styles + command.first + first, some.size())));
    const bool in_plane = command.material->in_plane;
    if (in_plane)
      ribbon_sides_.upload(std::as_bytes(std::span(list.ribbon_sides + command.first + first, some.size())));
    bind_records(ribbons_.name(), in_plane ? ribbon_sides_.name() : 0, styled_ ? ribbon_styles_.name() : 0);
    if (command.material->attribute_count > 0) {
      const size_t stride = list.attribute_stride;
      ribbon_attributes_.upload(
          std::as_bytes(std::span(list.ribbon_attributes + (command.first + first) * stride, some.size() * stride)));
      bind_attributes(*pipelines_.get(*command.material).program, ribbon_attributes_.name(), stride);
    }
    draw_quads(0, some.size() - 1);
  }
}

// One long draw is far quicker than an instance for each quad, on a GPU and in software alike.
void ParticlePass::draw_quads(size_t first, size_t count) {
  for (size_t done = 0; done < count; done += quads_a_call) {
    const auto indices = static_cast<GLsizei>(6 * std::min(count - done, quads_a_call));
    glDrawElementsBaseVertex(GL_TRIANGLES, indices, GL_UNSIGNED_SHORT, nullptr, static_cast<GLint>(4 * (first + done)));
  }
}

void ParticlePass::draw_indirect(const pm_device_sprites& batch) {
  StateGuard guard;
  guard.bind_buffer(GL_DRAW_INDIRECT_BUFFER, batch.draws);
  glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr, static_cast<GLsizei>(batch.draw_count), 0);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);  // before the next frame writes to the buffers that this reads
}

// A texture that will not be read gets the records, since a driver may compile a program again for one that is empty.
void ParticlePass::bind_records(GLuint records, GLuint order, GLuint style_indices) const {
  const auto bind = [&](unsigned to, const gl::Object& texture, GLenum format, GLuint buffer) {
    gl::bind_texture(to, texture, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer != 0 ? buffer : records);
  };
  bind(unit::records, record_texture_, GL_RGBA32UI, records);
  bind(unit::order, order_texture_, GL_RGBA32UI, order);
  bind(unit::styles, style_texture_, GL_R32UI, styled_ ? styles_.name() : 0);
  bind(unit::style_indices, style_index_texture_, GL_R32UI, style_indices);
}

void ParticlePass::bind_attributes(const gl::Program& program, GLuint buffer, size_t stride) const {
  program.set("pm_attributes", unit::attributes);
  program.set("pm_attribute_stride", static_cast<int>(stride));
  gl::bind_texture(unit::attributes, attribute_texture_, GL_TEXTURE_BUFFER);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, buffer);
}

}  // namespace polymote::renderer
