#include "gl/viewpoint.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace polymote::render {
bool Viewpoint::mirrors() const { return glm::dot(glm::cross(picture_x, picture_y), glm::cross(right, up)) < 0; }

void Viewpoint::apply(const gl::Program& program) const {
  program.set("eye", eye);
  program.set("right", right);
  program.set("up", up);
  program.set("forward", forward);
  program.set("half_view", half_view);
  program.set("to_clip", to_clip);
  program.set("pixel_angle", 2 * half_view.y / static_cast<float>(size.height));
  program.set("orthographic", static_cast<int>(orthographic));
  program.set("target_distance", distance);
  program.set("pm_orthographic", static_cast<int>(orthographic));
  program.set("pm_depth_scale", depth_scale);
  program.set("pm_depth_plane", std::span(&depth_plane, 1));
  program.set("pm_near_depth", near_depth);
  program.set("pm_stage_depth", static_cast<int>(stage_depth_unit));
  program.set("has_ground", static_cast<int>(ground.has_value()));
  program.set("ground_height", static_cast<float>(ground ? ground->height : 0));
  program.set("ground_reflection", static_cast<float>(ground ? ground->reflection : 0));
}

}  // namespace polymote::render
