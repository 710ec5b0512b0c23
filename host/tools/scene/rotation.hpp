// Making and combining rotations, with the same bits on every machine.
#pragma once

#include "common/maths/pose.hpp"

namespace polymote {

/// Radians about each axis, applied Y, X, Z, intrinsic.
Quaternion from_euler(const Vector& angles);

/// `inner`, in the frame that `outer` turns. The result is scaled to length 1, so that errors do not build up.
Quaternion combined(const Quaternion& outer, const Quaternion& inner);
Pose combined(const Pose& outer, const Pose& inner);

}  // namespace polymote
