#include "runtime/draw/orientation.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace polymote::drawing {
namespace {

glm::quat rotation_of(const DrawItem& item) {
  const auto [x, y, z, w] = item.frame.pose.rotation;
  return glm::quat(glm::dquat(w, x, y, z));
}

/// How far a local emitter is turned anticlockwise on the picture. That is how its Y axis has turned there, so a flame
/// stays upright when its effect turns about Y. A camera that looks along Y goes by the other two axes.
float roll_of(const DrawItem& item, const Viewpoint& view) {
  if (item.description.space != Space::local) return 0;
  const glm::quat rotation = rotation_of(item);
  const float from_above = std::max(10 * std::abs(view.forward.y) - 9, 0.0F);
  if (rotation.x == 0 && rotation.z == 0 && from_above == 0) return 0;
  const auto seen = [&](const glm::vec3& axis) {
    return std::complex(glm::dot(axis, view.right), glm::dot(axis, view.up));
  };
  const auto turn_of = [&](const glm::vec3& axis) { return seen(rotation * axis) * std::conj(seen(axis)); };
  const std::complex level = turn_of({1, 0, 0}) + turn_of({0, 0, 1});
  const std::complex turn = turn_of({0, 1, 0}) + level * from_above;
  return std::arg(std::norm(turn) > 1e-10F ? turn : level);
}

glm::vec3 up_in_pixels(const DrawItem& item) { return rotation_of(item) * glm::vec3(0, -1, 0); }

}  // namespace

// A billboard is laid out along the view's axes. All else goes by the view's direction.
bool sees_from_behind(const DrawItem& item, const Viewpoint& viewpoint, Align align) {
  const glm::vec3 front = rotation_of(item) * glm::vec3(0, 0, item.frame.mirrored ? 1 : -1);
  const bool by_direction = align == Align::velocity || (align != Align::beam && needs_quaternions(item));
  return glm::dot(front, by_direction ? -viewpoint.forward : glm::cross(viewpoint.right, viewpoint.up)) < 0;
}

glm::vec3 orientation_of(const DrawItem& item, const Viewpoint& viewpoint) {
  if (item.description.in_pixels) {
    const glm::vec3 up = up_in_pixels(item);
    return {std::atan2(-glm::dot(up, viewpoint.right), glm::dot(up, viewpoint.up)), 0, 0};
  }
  if (item.look().align == Align::camera) return {roll_of(item, viewpoint), 0, 0};
  if (item.look().align != Align::flat || item.frame.pose.rotation == no_rotation) return glm::vec3(0);
  // The frame's rotation, as Euler angles about Y, X and Y.
  const auto [x, y, z, w] = item.frame.pose.rotation;
  const double half_sum = std::atan2(y, w);
  const double half_difference = std::atan2(-z, x);
  const double tilt = 2 * std::atan2(std::hypot(x, z), std::hypot(y, w));
  return {half_sum - half_difference, tilt, half_sum + half_difference};
}

glm::quat outer_turn(const DrawItem& item, const Viewpoint& viewpoint) {
  // With the mirror in X, half a turn about Y reflects depth. So a 2D effect shows its front to a camera on either
  // side.
  if (is_flipped(item, viewpoint, item.look().align) != item.frame.mirrored)
    return rotation_of(item) * glm::quat(0, 0, 1, 0);
  if (item.look().align != Align::camera) return rotation_of(item);
  return glm::angleAxis(roll_of(item, viewpoint), glm::vec3(0, 0, 1));
}

glm::quat facing(const Viewpoint& viewpoint) {
  return glm::quat_cast(glm::mat3(glm::cross(viewpoint.forward, viewpoint.up), viewpoint.up, -viewpoint.forward));
}

}  // namespace polymote::drawing
