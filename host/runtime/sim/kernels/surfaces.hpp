// Where a straight move first meets a plane, a sphere or a box.
#pragma once

#include "runtime/sim/kernels/flight.hpp"

namespace polymote::kernels {

/// A Contact as IR.
struct Touch {
  Expression fraction;
  Expression order;  // of several, the lowest is met first
  Expression level;  // the dot product of the normal and any point of the surface there, at the end of the step
  Surface surface;
  Expression curvature;
  Expression bounce;
  Expression friction;

  Expression found() const { return fraction <= 1; }
};

/// The first of the two; `a` in a tie.
Touch earlier(const Touch& a, const Touch& b);

/// A collider is met from outside only, so what starts behind or inside it passes. It moves at `velocity`, to where the
/// step leaves it.
Touch touch(Lane& lane, const Collider& collider, const Flight& flight, const Point& velocity);

/// How fast the effect's colliders move past this point during the step.
Point collider_velocity_at(Lane& lane, const Point& point);

}  // namespace polymote::kernels
