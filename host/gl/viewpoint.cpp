#include "gl/viewpoint.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace polymote::render {
namespace {

/// The near plane, as a share of the way to the target. There is no far plane.
constexpr double near_share = 0.01;

/// An orthographic view reaches this many times its distance or its height before and behind the eye.
constexpr double orthographic_reach = 100;

}  // namespace

Viewpoint::Viewpoint(const View& view, const Camera& camera, double time, Size picture)
    : size(picture), orthographic(camera.orthographic), distance(static_cast<float>(camera.distance)) {
  const double yaw = camera.yaw + camera.orbit * time;
  const double level = std::cos(camera.pitch);
  forward = -glm::vec3(level * std::sin(yaw), std::sin(camera.pitch), level * std::cos(yaw));
  right = glm::vec3(std::cos(yaw), 0, -std::sin(yaw));
  up = glm::cross(right, forward);
  eye = to_vec3(camera.target) - static_cast<float>(camera.distance) * forward;

  const double shape = static_cast<double>(size.width) / size.height;
  half_view = glm::dvec2(shape, 1) * std::tan(camera.fov / 2);
  const glm::dmat4 to_eye = glm::lookAt(glm::dvec3(eye), glm::dvec3(eye) + glm::dvec3(forward), glm::dvec3(up));
  if (orthographic) {
    const glm::dvec2 half = half_view_at(distance);
    const double reach = orthographic_reach * std::max(camera.distance, 2 * half.y);
    to_clip = glm::ortho(-half.x, half.x, -half.y, half.y, -reach, reach) * to_eye;
    depth_scale = static_cast<float>(2 * reach);
  } else {
    to_clip = glm::infinitePerspective(camera.fov, shape, camera.distance * near_share) * to_eye;
    depth_scale = static_cast<float>(camera.distance * near_share);
  }
  picture_x = right;
  picture_y = up;
  half_picture = half_view / (2 * half_view.y / static_cast<float>(size.height));
  focal_length = glm::length(glm::vec3(glm::row(to_clip, 1))) * static_cast<float>(size.height) / 2;

  if (view.ground && (orthographic ? camera.pitch > 0 : eye.y > view.ground->height)) ground = view.ground;
}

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
  program.set("ground_height", static_cast<float>(ground.value_or(Ground{}).height));
  program.set("ground_reflection", static_cast<float>(ground.value_or(Ground{}).reflection));
}

}  // namespace polymote::render
