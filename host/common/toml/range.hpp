// A setting that is one number, or a range of them.
#pragma once

#include <limits>

#include "common/maths/vector.hpp"

namespace polymote {

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// Uniform from `min` to `max`, or exactly `min` where they are equal.
struct Range {
  double min = 0;
  double max = 0;
};

/// Uniform in the box that has these two corners.
struct VectorRange {
  Vector from{};
  Vector to{};
};

}  // namespace polymote
