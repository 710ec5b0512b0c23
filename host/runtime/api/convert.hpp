// Between the public header's vectors and the simulation's.
#pragma once

#include <polymote/polymote.hpp>

#include "common/maths/pose.hpp"

namespace polymote::api {

inline Vec3 to_public(const Vector& vector) { return {vector[0], vector[1], vector[2]}; }
inline Vector to_vector(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

Transform to_public(const Pose& pose);
/// Throws Refusal unless it is finite and has a rotation.
Pose to_pose(const Transform& transform);

}  // namespace polymote::api
