#include "tools/scene/rotation.hpp"

#include <cmath>

#include "common/maths/functions.hpp"

namespace polymote {
namespace {

Quaternion product(const Quaternion& a, const Quaternion& b) {
  const auto [ax, ay, az, aw] = a;
  const auto [bx, by, bz, bw] = b;
  return {aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
          aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz};
}

}  // namespace

Quaternion from_euler(const Vector& angles) {
  Quaternion whole = no_rotation;
  for (const size_t axis : {1, 0, 2}) {
    if (angles[axis] == 0) continue;
    Quaternion turn{0, 0, 0, compute(Maths::cos, angles[axis] / 2, 0)};
    turn[axis] = compute(Maths::sin, angles[axis] / 2, 0);
    whole = product(whole, turn);
  }
  return whole;
}

Quaternion combined(const Quaternion& outer, const Quaternion& inner) {
  const auto [x, y, z, w] = product(outer, inner);
  const double length = std::sqrt(x * x + y * y + z * z + w * w);
  return {x / length, y / length, z / length, w / length};
}

Pose combined(const Pose& outer, const Pose& inner) {
  return {outer.to_outer(inner.position), combined(outer.rotation, inner.rotation)};
}

}  // namespace polymote
