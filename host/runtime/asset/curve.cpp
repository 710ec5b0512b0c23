#include "runtime/asset/curve.hpp"

#include <algorithm>
#include <cmath>

namespace polymote {

Curve::Value Curve::at(double progress) const {
  if (points.empty()) return {1, 1, 1, 1};
  const auto next = std::find_if(points.begin(), points.end(), [&](const Point& p) { return !(p.at <= progress); });
  if (next == points.begin()) return next->value;
  if (next == points.end()) return points.back().value;

  const Point& last = *(next - 1);
  const double share = (progress - last.at) / (next->at - last.at);
  Value value{};
  for (size_t i = 0; i < value.size(); ++i) value[i] = std::lerp(last.value[i], next->value[i], share);
  return value;
}

double Curve::peak() const {
  double most = points.empty() ? 1 : 0;
  for (const Point& point : points) most = std::max(most, point.value[0]);
  return most;
}

}  // namespace polymote
