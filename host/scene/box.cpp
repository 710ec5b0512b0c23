#include "scene/box.hpp"

#include <algorithm>
#include <cmath>

#include "particles/triple.hpp"

namespace polymote {
namespace {

constexpr Vector up{0, 1, 0};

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
class Passage {
 public:
  /// It is inside where it is more than `tolerance` deep along every axis.
  explicit Passage(double tolerance) : tolerance_(tolerance) {}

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
      contact_ = {.share = gap > touching ? gap / approach : 0, .normal = axis * side};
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

double tolerance_at(const Vector& point) {
  return contact_tolerance(std::max({std::abs(point[0]), std::abs(point[1]), std::abs(point[2])}));
}

std::optional<Contact> first_contact(const Box& box, const Vector& move, const Box& obstacle) {
  const Vector offset = box.centre - obstacle.centre;
  Passage passage(touching);
  const bool meets = along_every_axis(box, obstacle, [&](const Vector& axis) {
    return passage.narrow(axis, dot(offset, axis), dot(move, axis), box.reach(axis) + obstacle.reach(axis));
  });
  if (!meets) return std::nullopt;
  if (!passage.starts_inside()) return passage.contact();
  // Rounding must not stop a move along the face.
  const double inward = -dot(move, passage.nearest_face());
  if (inward <= 1e-12 * std::sqrt(dot(move, move))) return std::nullopt;
  return Contact{.share = 0, .normal = passage.nearest_face()};
}

std::optional<Contact> first_contact(const Move& move, const Box& obstacle) {
  const auto inner = [&](const Vector& outer) {
    return each_axis([&](size_t axis) { return dot(outer, obstacle.axes[axis]); });
  };
  const Vector start = inner(move.from - obstacle.centre);
  const Vector travel = inner(move.to - move.from);
  const Vector support = inner(move.support);
  const double least_speed = least_slope * std::sqrt(dot(travel, travel));
  const double tolerance = tolerance_at(move.from);

  // It hits the face that it crosses last, unless it has left by another before that.
  double entry = -endless;
  double last_entry = -endless;  // of the point above its support, which picks the face
  double exit = endless;
  size_t face = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double half = obstacle.half[axis] + particle_skin;
    const double speed = std::abs(travel[axis]);
    const double side = travel[axis] < 0 ? 1 : -1;
    const double behind = depth_behind_face(side * start[axis], side * support[axis], half, tolerance);
    const double ahead = depth_behind_face(-side * start[axis], -side * support[axis], half, tolerance);
    if (speed <= least_speed && (behind <= 0 || ahead <= 0)) return std::nullopt;
    if (speed <= least_speed) continue;
    const double gap = side * start[axis] - half;
    // The top is not raised for what leaves by it, or the start of a hop would catch on a floor's joints.
    exit = std::min(exit, (axis == 1 && travel[axis] > 0 ? ahead - tolerance : ahead) / speed);
    const double least_gap = side * support[axis] < opposite ? tolerance : -std::min(tolerance, half);
    if (gap >= least_gap && (tolerance - behind) / speed > last_entry) {
      last_entry = (tolerance - behind) / speed;
      entry = gap / speed;
      face = axis;
    }
  }
  const double share = std::max(entry, 0.0);
  if (entry == -endless || share > 1 || share >= exit) return std::nullopt;
  return Contact{.share = share, .normal = obstacle.axes[face] * (travel[face] < 0 ? 1.0 : -1.0)};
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
