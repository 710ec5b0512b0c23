#include "render/viewpoint.hpp"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace polymote::render {
namespace {

/// The near plane, as a share of the way to the target. There is no far plane.
constexpr double near_share = 0.01;

}  // namespace

Viewpoint::Viewpoint(const View& view, const Camera& camera, double time, Size picture) : size(picture) {
  const double yaw = camera.yaw + camera.orbit * time;
  const double level = std::cos(camera.pitch);
  forward = -glm::vec3(level * std::sin(yaw), std::sin(camera.pitch), level * std::cos(yaw));
  right = glm::vec3(std::cos(yaw), 0, -std::sin(yaw));
  up = glm::cross(right, forward);
  eye = to_vec3(camera.target) - static_cast<float>(camera.distance) * forward;

  const double shape = static_cast<double>(size.width) / size.height;
  half_view = glm::dvec2(shape, 1) * std::tan(camera.fov / 2);
  to_clip = glm::infinitePerspective(camera.fov, shape, camera.distance * near_share) *
            glm::lookAt(glm::dvec3(eye), glm::dvec3(eye) + glm::dvec3(forward), glm::dvec3(up));

  if (view.ground && eye.y > view.ground->height) ground = view.ground;
}

void Viewpoint::apply(const gl::Program& program) const {
  program.set("eye", eye);
  program.set("right", right);
  program.set("up", up);
  program.set("forward", forward);
  program.set("half_view", half_view);
  program.set("to_clip", to_clip);
  program.set("pixel_angle", 2 * half_view.y / static_cast<float>(size.height));
  program.set("has_ground", static_cast<int>(ground.has_value()));
  program.set("ground_height", static_cast<float>(ground.value_or(Ground{}).height));
  program.set("ground_reflection", static_cast<float>(ground.value_or(Ground{}).reflection));
}

}  // namespace polymote::render
