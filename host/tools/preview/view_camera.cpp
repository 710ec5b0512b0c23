// A view's camera as a Viewpoint.
#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "gl/viewpoint.hpp"
#include "tools/scene/view.hpp"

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

  if (view.ground && (orthographic ? camera.pitch > 0 : eye.y > view.ground->height))
    ground = {view.ground->height, view.ground->reflection};
}

}  // namespace polymote::render
