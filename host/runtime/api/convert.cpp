#include "runtime/api/convert.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/api/gate.hpp"

namespace polymote::api {

Transform to_public(const Pose& pose) {
  const auto& [x, y, z, w] = pose.rotation;
  return {to_public(pose.position), {x, y, z, w}};
}

Pose to_pose(const Transform& transform) {
  const Vector position = to_vector(transform.position);
  if (!std::ranges::all_of(position, [](double value) { return std::isfinite(static_cast<float>(value)); })) {
    throw Refusal{ErrorCode::bad_argument, "the position is not finite as a float"};
  }
  const auto& [x, y, z, w] = transform.rotation;
  const double length = std::sqrt(x * x + y * y + z * z + w * w);
  if (!std::isnormal(length)) {
    throw Refusal{ErrorCode::bad_argument, "the rotation is zero or not finite; no rotation is {0, 0, 0, 1}"};
  }
  return {position, {x / length, y / length, z / length, w / length}};
}

}  // namespace polymote::api
