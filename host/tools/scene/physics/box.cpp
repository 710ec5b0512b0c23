#include "tools/scene/physics/box.hpp"

#include <algorithm>
#include <cmath>

#include "common/maths/vector.hpp"
#include "common/toml/range.hpp"

namespace polymote {
namespace {

/// Calls `visit` with each direction that might separate two boxes, until it returns false. Faces come first.
template <class Visit>
bool along_every_axis(const Box& one, const Box& other, Visit visit) {
  if (!std::all_of(other.axes.begin(), other.axes.end(), visit)) return false;
  if (one.axes == other.axes) return true;
  if (!std::all_of(one.axes.begin(), one.axes.end(), visit)) return false;
  if (one.axes[1] == other.axes[1]) return true;  // then the edges give no further direction
  for (const Vector& edge : one.axes) {
    for (const Vector& other_edge : other.axes) {
      const Vector across = cross(edge, other_edge);
      const double length = std::sqrt(dot(across, across));
      if (length > 1e-6 && !visit(across * (1 / length))) return false;
    }
  }
  return true;
}

/// Narrows down, one axis at a time, the part of a move for which something is inside an obstacle.
class SlabTest {
 public:
  /// It is inside where it is more than `tolerance` deep along every axis.
  explicit SlabTest(double tolerance) : tolerance_(tolerance) {}

  /// It starts `offset` from the obstacle's centre, moves by `travel`, and touches at `reach`. False if it stays out.
  bool narrow(const Vector& axis, double offset, double travel, double reach) {
    const double side = offset < 0 ? -1 : 1;
    const double gap = side * offset - reach;
    const double approach = -side * travel;
    if (gap < -tolerance_) {
      if (gap > shallowest_) {
        shallowest_ = gap;
        nearest_face_ = axis * side;
      }
    } else if (approach <= gap + tolerance_) {
      return false;
    } else if (const double entry = (gap + tolerance_) / approach; entry > entry_) {
      entry_ = entry;
      contact_ = {.fraction = gap > touching ? gap / approach : 0, .normal = axis * side};
    }
    if (approach > 0) exit_ = std::min(exit_, (gap + 2 * reach - tolerance_) / approach);
    if (approach < 0) exit_ = std::min(exit_, (gap + tolerance_) / approach);
    return entry_ < exit_;
  }

  bool starts_inside() const { return entry_ < 0; }
  const Contact& contact() const { return contact_; }
  const Vector& nearest_face() const { return nearest_face_; }

 private:
  double tolerance_;
  double entry_ = -1;
  double exit_ = 1;
  Contact contact_;
  double shallowest_ = -endless;
  Vector nearest_face_{};
};

}  // namespace

Extent Extent::between(const Vector& one, const Vector& other) { return Extent{one, one}.joined({other, other}); }

Extent Extent::grown(double margin) const {
  const Vector all_round{margin, margin, margin};
  return {low - all_round, high + all_round};
}

Extent Extent::joined(const Extent& other) const {
  return {each_axis([&](size_t axis) { return std::min(low[axis], other.low[axis]); }),
          each_axis([&](size_t axis) { return std::max(high[axis], other.high[axis]); })};
}

Box Box::at(const Pose& pose, const Vector& size) {
  return {pose.to_outer(up * (size[1] / 2)),
          size * 0.5,
          {rotated(pose.rotation, {1, 0, 0}), rotated(pose.rotation, up), rotated(pose.rotation, {0, 0, 1})}};
}

Box Box::upright_at(const Pose& pose, const Vector& size) {
  Vector side = cross(up, rotated(pose.rotation, {0, 0, 1}));
  if (dot(side, side) < 1e-12) side = rotated(pose.rotation, {1, 0, 0});  // it faces straight up or down
  side[1] = 0;
  side = side * (1 / std::sqrt(dot(side, side)));
  return {pose.position + up * (size[1] / 2), size * 0.5, {side, up, cross(side, up)}};
}

double Box::reach(const Vector& direction) const {
  return dot(half, each_axis([&](size_t axis) { return std::abs(dot(axes[axis], direction)); }));
}

Extent Box::extent() const {
  const Vector corner{reach({1, 0, 0}), reach(up), reach({0, 0, 1})};
  return {centre - corner, centre + corner};
}

std::optional<Contact> first_contact(const Box& box, const Vector& move, const Box& obstacle) {
  const Vector offset = box.centre - obstacle.centre;
  SlabTest slabs(touching);
  const bool meets = along_every_axis(box, obstacle, [&](const Vector& axis) {
    return slabs.narrow(axis, dot(offset, axis), dot(move, axis), box.reach(axis) + obstacle.reach(axis));
  });
  if (!meets) return std::nullopt;
  if (!slabs.starts_inside()) return slabs.contact();
  // Rounding must not stop a move along the face.
  const double inward = -dot(move, slabs.nearest_face());
  if (inward <= 1e-12 * std::sqrt(dot(move, move))) return std::nullopt;
  return Contact{.fraction = 0, .normal = slabs.nearest_face()};
}

std::optional<Vector> way_out(const Box& box, const Box& obstacle, double max_rise) {
  const Vector offset = box.centre - obstacle.centre;
  double shortest = endless;
  Vector way{};
  const bool overlaps = along_every_axis(box, obstacle, [&](const Vector& axis) {
    const double along = dot(offset, axis);
    const double depth = box.reach(axis) + obstacle.reach(axis) - std::abs(along);
    const Vector out = axis * (along < 0 ? -depth : depth);
    if (depth < shortest && out[1] <= max_rise + touching) {
      shortest = depth;
      way = out;
    }
    return depth > touching;
  });
  return overlaps ? std::optional(way) : std::nullopt;
}

}  // namespace polymote
