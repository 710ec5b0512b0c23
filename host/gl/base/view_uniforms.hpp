// The camera and the ground, as viewpoint.glsl takes them, and the lights, as lighting.glsl does.
#pragma once

#include <polymote/draft/drawing.h>

#include <optional>

#include "common/camera/viewpoint.hpp"
#include "common/lighting.hpp"
#include "gl/base/objects.hpp"

namespace polymote::gl {

struct ViewUniforms : Viewpoint {
  /// Whether the ground shows a mirror image.
  bool reflects() const { return ground && ground->reflection > 0; }

  /// To the program in use.
  void apply(const Program& program) const {
    program.set("eye", eye);
    program.set("right", right);
    program.set("up", up);
    program.set("forward", forward);
    program.set("half_view", half_view);
    program.set("to_clip", to_clip);
    program.set("pixel_angle", half_view.y / half_picture().y);
    program.set("orthographic", orthographic);
    program.set("target_distance", distance);
    program.set("has_ground", ground.has_value());
    program.set("ground_height", ground ? ground->height : 0);
    program.set("ground_reflection", ground ? ground->reflection : 0);
  }

  void apply_lights(const Program& program) const {
    program.set("pm_daylight", lighting.daylight);
    program.set("pm_ambient", lighting.ambient);
    program.set("pm_light_count", static_cast<int>(lighting.count));
    program.set("pm_light_places", lighting.places);
    program.set("pm_light_colors", lighting.colors);
  }

  std::optional<pm_draft_ground> ground;
  Lighting lighting;
  glm::vec3 world_origin{};  // the point of the world that positions are relative to
};

}  // namespace polymote::gl
