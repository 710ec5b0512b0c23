// Piecewise linear curves from 0 to 1, such as size or colour over a particle's life.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace polymote {

class TableReader;
struct Limits;

/// Straight lines between its points, and constant beyond them. Without points it is 1 throughout.
struct Curve {
  /// A colour, or one number four times.
  using Value = std::array<double, 4>;

  struct Point {
    double at = 0;
    Value value{};
  };

  Value at(double progress) const;
  /// The largest magnitude of a first number.
  double peak() const;

  std::vector<Point> points;  // by rising `at`
};

/// Each reads evenly spaced values, [0, 1, 0], or points, [{ at = 0.1, value = 1 }, ...]. The curve has no points if
/// the key is absent. They throw Error.
Curve read_number_curve(TableReader& table, std::string_view key, Limits limits);
Curve read_color_curve(TableReader& table, std::string_view key);

}  // namespace polymote
