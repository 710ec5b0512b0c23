// Where a straight move first meets a plane, a sphere or a box.
#pragma once

#include "particles/stages/lane.hpp"

namespace polymote::stages {

/// A Contact as IR.
struct Touch {
  Expression share;
  Point normal;
  Expression level;  // the dot product of the normal and any point of the surface there
  Expression bounce;
  Expression friction;

  Expression found() const { return share <= 1; }
};

/// The first of the two; `a` in a tie.
Touch earlier(const Touch& a, const Touch& b);

/// A collider is met from outside only, so what starts behind or inside it passes. See Move for `support`.
Touch touch(Lane& lane, const Collider& collider, const Point& from, const Point& move, const Point& support);

}  // namespace polymote::stages
