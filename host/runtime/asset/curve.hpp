// A value that changes from 0 to 1 of something, such as a particle's life.
#pragma once

#include <array>
#include <vector>

namespace polymote {

/// Straight lines between its points, and level beyond them. Without points it is 1 throughout.
struct Curve {
  /// A colour, or one number four times.
  using Value = std::array<double, 4>;

  struct Point {
    double at = 0;
    Value value{};
  };

  Value at(double progress) const;
  /// The largest first number.
  double peak() const;

  std::vector<Point> points;  // by rising `at`
};

}  // namespace polymote
