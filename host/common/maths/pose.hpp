// Rigid transforms: a position and a rotation.
#pragma once

#include <array>

#include "common/maths/vector.hpp"

namespace polymote {

/// x, y, z and w, of length 1.
using Quaternion = std::array<double, 4>;

inline constexpr Quaternion no_rotation{0, 0, 0, 1};

struct Pose {
  Vector position{};
  Quaternion rotation = no_rotation;

  /// Transforms a point from this frame to its parent's.
  Vector to_outer(const Vector& point) const;

  bool operator==(const Pose&) const = default;
};

Vector rotated(const Quaternion& rotation, const Vector& vector);
inline Quaternion inverse(const Quaternion& rotation) {
  return {-rotation[0], -rotation[1], -rotation[2], rotation[3]};
}

/// `to`, or its negative, which is the same rotation: whichever is the shorter way round from `from`.
Quaternion nearest_form(const Quaternion& to, const Quaternion& from);

/// The pose `fraction` of the way through a move: along a straight line, and turning the short way.
Pose between(const Pose& from, const Pose& to, double fraction);

}  // namespace polymote
