#include "render/stage.hpp"

#include "render/shaders.hpp"

namespace polymote::render {
namespace {

constexpr int box_sides = 4;
constexpr int cylinder_sides = 96;
constexpr int vertices_per_side = 12;  // as prop.vert makes them

static_assert(max_props == 32, "stage.glsl has arrays of this length");

}  // namespace

Stage::Stage(View view)
    : view_(std::move(view)),
      backdrop_({shaders::screen_vert}, {shaders::viewpoint_glsl, shaders::stage_glsl, shaders::backdrop_frag}),
      prop_({shaders::viewpoint_glsl, shaders::stage_glsl, shaders::prop_vert},
            {shaders::viewpoint_glsl, shaders::stage_glsl, shaders::prop_frag}) {
  for (const Prop& prop : view_.props) {
    const glm::vec3 half = to_vec3(prop.size) / 2.0F;
    prop_centres_.emplace_back(to_vec3(prop.position) + glm::vec3(0, half.y, 0), prop.shape == Prop::Shape::cylinder);
    prop_halves_.emplace_back(half, 0);
  }
}

void Stage::draw(const Viewpoint& viewpoint, const Glow& glow) const {
  glBindVertexArray(no_vertices_.name());
  glClear(GL_DEPTH_BUFFER_BIT);
  use(backdrop_, viewpoint, glow);
  gl::draw_screen();

  use(prop_, viewpoint, glow);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  gl::set_enabled(GL_CLIP_DISTANCE0, viewpoint.ground.has_value());
  if (viewpoint.reflects()) draw_props(true);
  draw_props(false);
  glDisable(GL_CLIP_DISTANCE0);
  glDisable(GL_CULL_FACE);
  glDisable(GL_DEPTH_TEST);
}

void Stage::use(const gl::Program& program, const Viewpoint& viewpoint, const Glow& glow) const {
  program.use();
  viewpoint.apply(program);
  program.set("background", to_vec3(view_.background));
  program.set("horizon", to_vec3(view_.horizon.value_or(view_.background)));
  program.set("ground_color", to_vec3(view_.ground.value_or(Ground{}).color));
  program.set("haze_distance", static_cast<float>(3 * view_.camera.distance));
  program.set("glow_centre", glow.centre);
  program.set("glow_radius", glow.radius);
  program.set("glow_power", glow.power);
  program.set("prop_count", static_cast<int>(view_.props.size()));
  program.set("prop_centres", prop_centres_);
  program.set("prop_halves", prop_halves_);
}

void Stage::draw_props(bool mirrored) const {
  prop_.set("mirrored", static_cast<int>(mirrored));
  glFrontFace(mirrored ? GL_CW : GL_CCW);
  for (size_t index = 0; index < view_.props.size(); ++index) {
    const Prop& prop = view_.props[index];
    const int sides = prop.shape == Prop::Shape::box ? box_sides : cylinder_sides;
    prop_.set("prop", static_cast<int>(index));
    prop_.set("prop_color", to_vec3(prop.color));
    prop_.set("sides", sides);
    glDrawArrays(GL_TRIANGLES, 0, sides * vertices_per_side);
  }
}

}  // namespace polymote::render
