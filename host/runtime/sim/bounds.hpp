// The axis-aligned bounding box of everything that an instance draws, for culling.
#pragma once

#include <algorithm>

#include "runtime/sim/instance.hpp"

namespace polymote {

/// Adding a NaN changes nothing.
struct BoundingBox {
  void add(size_t axis, double value) {
    low[axis] = std::min(low[axis], value);
    high[axis] = std::max(high[axis], value);
  }
  void add(const Vector& point) {
    for (size_t axis = 0; axis < 3; ++axis) add(axis, point[axis]);
  }
  bool empty() const { return low[0] > high[0]; }

  Vector low{endless, endless, endless};
  Vector high{-endless, -endless, -endless};
};

/// In world space, over the whole of the last step. It reads particles back from the GPU, and so can throw Error.
BoundingBox bounds_of(const Instance& instance);

}  // namespace polymote
