#include "common/maths/pose.hpp"

#include <cmath>
#include <numeric>

#include "common/maths/vector.hpp"

namespace polymote {
namespace {

double quaternion_dot(const Quaternion& a, const Quaternion& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Vector Pose::to_outer(const Vector& point) const { return position + rotated(rotation, point); }

Vector rotated(const Quaternion& rotation, const Vector& vector) {
  return turned({rotation[0], rotation[1], rotation[2]}, rotation[3], vector);
}

Quaternion nearest_form(const Quaternion& to, const Quaternion& from) {
  return quaternion_dot(to, from) < 0 ? Quaternion{-to[0], -to[1], -to[2], -to[3]} : to;
}

Pose between(const Pose& from, const Pose& to, double fraction) {
  if (fraction >= 1 || from == to) return to;
  Pose pose{from.position + (to.position - from.position) * fraction, nearest_form(to.rotation, from.rotation)};
  for (size_t i = 0; i < pose.rotation.size(); ++i) {
    pose.rotation[i] = from.rotation[i] + (pose.rotation[i] - from.rotation[i]) * fraction;
  }
  const double length = std::sqrt(quaternion_dot(pose.rotation, pose.rotation));
  for (double& part : pose.rotation) part /= length;
  return pose;
}

}  // namespace polymote
