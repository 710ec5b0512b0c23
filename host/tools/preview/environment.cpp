#include "tools/preview/environment.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "gl/shaders.hpp"
#include "render/shaders.hpp"

namespace polymote::render {
namespace {

constexpr int box_sides = 4;
constexpr int box_vertices = 36;
constexpr int cylinder_sides = 96;
constexpr int vertices_per_side = 12;  // as prop.vert makes them

constexpr int max_samples = 4;
constexpr size_t max_multisampled_area = size_t{3840} * 2160;  // past this, memory matters more than edges

const std::array<glm::vec3, 8> cube_corners{
    {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}}};

static_assert(max_props == 32, "environment.glsl has arrays of this length");

gl::SharedProgram environment_program(gl::ProgramCache& programs, const char* vertex, const char* fragment) {
  return programs.get({gl::shaders::viewpoint_glsl, gl::shaders::lighting_glsl, shaders::environment_glsl, vertex},
                      {gl::shaders::viewpoint_glsl, gl::shaders::lighting_glsl, shaders::environment_glsl, fragment});
}

void draw_strip(const gl::Program& program, float bottom, float top) {
  program.set("strip", glm::vec2(bottom, top));
  if (bottom < top) glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace

// OpenGL 3.3 asks for four, but some drivers have none, or fewer for a float format.
int samples_for(Size size) {
  if (size.area() > max_multisampled_area) return 0;
  GLint samples = gl::integer(GL_MAX_SAMPLES);
  if (epoxy_gl_version() >= 42 || epoxy_has_gl_extension("GL_ARB_internalformat_query")) {
    samples = 0;
    glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA16F, GL_SAMPLES, 1, &samples);
  }
  return std::min(samples, max_samples);
}

PreviewEnvironment::PreviewEnvironment(View view, gl::ProgramCache& programs)
    : view_(std::move(view)),
      programs_(programs),
      sky_(environment_program(programs_, shaders::backdrop_vert, shaders::sky_frag)),
      ground_(environment_program(programs_, shaders::backdrop_vert, shaders::ground_frag)),
      prop_(environment_program(programs_, shaders::prop_vert, shaders::prop_frag)),
      mesh_props_(view_.mesh_props) {
  if (!view_.mesh_props.empty())
    mesh_prop_ = environment_program(programs_, shaders::mesh_prop_vert, shaders::mesh_prop_frag);
}

void PreviewEnvironment::place_props(const glm::dvec3& origin) {
  prop_centres_.clear();
  prop_halves_.clear();
  for (const Prop& prop : view_.props) {
    const glm::vec3 half = to_vec3(prop.size) / 2.0F;
    const glm::vec3 base(to_dvec3(prop.position) - origin);
    prop_centres_.emplace_back(base + glm::vec3(0, half.y, 0), prop.shape == Prop::Shape::cylinder);
    prop_halves_.emplace_back(half, std::min({half.x, 1.5F * half.y, half.z}));
  }
}

void PreviewEnvironment::upload(std::span<const BoxInstance> boxes, const glm::dvec3& origin) {
  boxes_.clear();
  for (const BoxInstance& box : boxes) {
    if (!(box.size[0] > 0 && box.size[1] > 0 && box.size[2] > 0)) continue;
    const auto [x, y, z, w] = box.pose.rotation;
    boxes_.push_back({glm::vec4(to_dvec3(box.pose.to_outer({0, box.size[1] / 2, 0})) - origin, 0),
                      glm::vec4(to_vec3(box.size) / 2.0F, 0), glm::vec4(x, y, z, w), glm::vec4(to_vec3(box.color), 0)});
  }
  if (boxes_.empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, box_buffer_.name());
  glBufferData(GL_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(boxes_))), boxes_.data(), GL_STREAM_DRAW);
  if (box_) return;

  box_ = environment_program(programs_, shaders::box_vert, shaders::box_frag);
  shadow_ = environment_program(programs_, shaders::shadow_vert, shaders::shadow_frag);
  glBindVertexArray(box_vertex_array_.name());
  for (GLuint location = 0; location < boxes_[0].size(); ++location) {
    const auto* offset = reinterpret_cast<const void*>(location * sizeof(glm::vec4));
    glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof boxes_[0], offset);
    glVertexAttribDivisor(location, 1);
    glEnableVertexAttribArray(location);
  }
}

/// Only props and boxes have hard edges and cast shade, and in software both are dear. So the whole picture gets a
/// plain backdrop, and then the part around them is drawn again, in full.
void PreviewEnvironment::draw(const gl::Target& scene, const gl::ViewUniforms& viewpoint, const glm::dvec3& origin,
                              std::span<const BoxInstance> boxes) {
  place_props(origin);
  upload(boxes, origin);
  glBindVertexArray(no_vertices_.name());
  scene.bind();

  const gl::Region region = solid_region(viewpoint);
  const glm::ivec2 extent = region.high - region.low;
  if (Size{extent.x, extent.y} != scene.size) draw_backdrop(viewpoint, 0);
  if (region.empty()) return;
  const int samples = samples_for(scene.size);
  const bool smooth = samples > 1;
  if (smooth && !(multisampled_ && multisampled_->size == scene.size)) {
    multisampled_.emplace(scene.size, gl::TargetFormat{GL_RGBA16F, GL_DEPTH_COMPONENT24, samples});
  }
  (smooth ? *multisampled_ : scene).bind();
  glEnable(GL_SCISSOR_TEST);
  glScissor(region.low.x, region.low.y, extent.x, extent.y);
  draw_backdrop(viewpoint, view_.props.size());
  draw_solids(viewpoint, origin);
  glDisable(GL_SCISSOR_TEST);
  scene.bind();
  if (smooth) gl::blit(multisampled_->framebuffer.name(), GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, region);
}

/// The pixels that the props and the boxes, their shade and their mirror images can reach.
gl::Region PreviewEnvironment::solid_region(const gl::ViewUniforms& viewpoint) const {
  const gl::Region whole{{0, 0}, {viewpoint.size.width, viewpoint.size.height}};
  if (!boxes_.empty() || mesh_prop_) return whole;

  glm::vec2 low(1);
  glm::vec2 high(-1);
  for (size_t index = 0; index < prop_centres_.size(); ++index) {
    const glm::vec3 half = glm::vec3(prop_halves_[index]) + prop_halves_[index].w * glm::vec3(1, 0, 1);
    for (const glm::vec3& side : cube_corners) {
      const glm::vec3 corner = glm::vec3(prop_centres_[index]) + side * half;
      const float floor = viewpoint.ground ? static_cast<float>(viewpoint.ground->height) : corner.y;
      for (const float y : {corner.y, viewpoint.reflects() ? 2 * floor - corner.y : floor}) {
        const glm::vec4 clip = viewpoint.to_clip * glm::vec4(corner.x, y, corner.z, 1);
        if (clip.w <= 0) return whole;
        low = glm::min(low, glm::vec2(clip) / clip.w);
        high = glm::max(high, glm::vec2(clip) / clip.w);
      }
    }
  }
  const glm::vec2 half_picture = glm::vec2(viewpoint.size.width, viewpoint.size.height) / 2.0F;
  const auto to_pixels = [&](glm::vec2 at) { return (glm::clamp(at, -1.0F, 1.0F) + 1.0F) * half_picture; };
  return {glm::floor(to_pixels(low)), glm::ceil(to_pixels(high))};
}

void PreviewEnvironment::draw_backdrop(const gl::ViewUniforms& viewpoint, size_t shading_props) const {
  glClear(GL_DEPTH_BUFFER_BIT);
  const float horizon = viewpoint.orthographic ? 1 : -viewpoint.forward.y / (viewpoint.up.y * viewpoint.half_view.y);
  const float ground_top = viewpoint.ground ? std::clamp(horizon, -1.0F, 1.0F) : -1;
  use(*sky_, viewpoint);
  draw_strip(*sky_, ground_top, 1);
  use(*ground_, viewpoint);
  ground_->set("prop_count", static_cast<int>(shading_props));
  draw_strip(*ground_, -1, ground_top);
}

void PreviewEnvironment::draw_solids(const gl::ViewUniforms& viewpoint, const glm::dvec3& origin) const {
  if (shadow_ && viewpoint.ground) {
    use(*shadow_, viewpoint);
    glBindVertexArray(box_vertex_array_.name());
    glEnable(GL_BLEND);
    glBlendEquation(GL_MIN);  // so that shadows that overlap are no deeper than one
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(boxes_.size()));
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
  }
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  glEnable(GL_CLIP_DISTANCE0);
  for (const bool mirrored : {true, false}) {
    if (mirrored && !viewpoint.reflects()) continue;
    glFrontFace(mirrored ? GL_CW : GL_CCW);
    use(*prop_, viewpoint);
    draw_each_prop(mirrored);
    if (mesh_prop_) {
      use(*mesh_prop_, viewpoint);
      mesh_prop_->set("mirrored", mirrored);
      glDisable(GL_CULL_FACE);
      mesh_props_.draw(*mesh_prop_, origin);
      glEnable(GL_CULL_FACE);
    }
    if (!box_) continue;
    use(*box_, viewpoint);
    box_->set("mirrored", mirrored);
    glBindVertexArray(box_vertex_array_.name());
    glDrawArraysInstanced(GL_TRIANGLES, 0, box_vertices, static_cast<GLsizei>(boxes_.size()));
  }
  glDisable(GL_CLIP_DISTANCE0);
  glDisable(GL_CULL_FACE);
  glDisable(GL_DEPTH_TEST);
}

void PreviewEnvironment::use(const gl::Program& program, const gl::ViewUniforms& viewpoint) const {
  program.use();
  viewpoint.apply(program);
  viewpoint.apply_lights(program);
  program.set("background", to_vec3(view_.background));
  program.set("horizon", to_vec3(view_.horizon.value_or(view_.background)));
  program.set("ground_color", to_vec3(view_.ground.value_or(Ground{}).color));
  program.set("ground_paved", view_.ground.value_or(Ground{}).paved);
  program.set("haze_distance", static_cast<float>(3 * view_.camera.distance));
  program.set("prop_count", static_cast<int>(view_.props.size()));
  program.set("prop_centres", prop_centres_);
  program.set("prop_halves", prop_halves_);
}

void PreviewEnvironment::draw_each_prop(bool mirrored) const {
  prop_->set("mirrored", mirrored);
  glBindVertexArray(no_vertices_.name());
  for (size_t index = 0; index < view_.props.size(); ++index) {
    const Prop& prop = view_.props[index];
    const int sides = prop.shape == Prop::Shape::box ? box_sides : cylinder_sides;
    prop_->set("prop", static_cast<int>(index));
    prop_->set("prop_color", to_vec3(prop.color));
    prop_->set("sides", sides);
    glDrawArrays(GL_TRIANGLES, 0, sides * vertices_per_side);
  }
}

}  // namespace polymote::render
