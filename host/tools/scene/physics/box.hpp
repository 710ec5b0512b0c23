// Boxes at any angle, and where moving boxes run into them.
#pragma once

#include <array>
#include <optional>

#include "common/maths/obstacles.hpp"
#include "common/maths/pose.hpp"

namespace polymote {

/// Boxes that overlap by no more than this only touch, so that rounding does not snag one that slides along another.
inline constexpr double touching = 1e-7;

inline constexpr Vector up{0, 1, 0};

/// A box along the world's axes.
struct Extent {
  Vector low{};
  Vector high{};

  static Extent between(const Vector& one, const Vector& other);
  Extent grown(double margin) const;
  Extent joined(const Extent& other) const;

  bool holds(const Extent& other) const { return joined(other) == *this; }
  bool operator==(const Extent&) const = default;

  bool meets(const Extent& other) const {
    return low[0] <= other.high[0] && other.low[0] <= high[0] && low[2] <= other.high[2] && other.low[2] <= high[2] &&
           low[1] <= other.high[1] && other.low[1] <= high[1];
  }
};

struct Box {
  /// The pose is that of the centre of its base.
  static Box at(const Pose& pose, const Vector& size);
  /// The same without the pose's pitch and roll.
  static Box upright_at(const Pose& pose, const Vector& size);

  /// Half its width along a direction of length 1.
  double reach(const Vector& direction) const;
  Extent extent() const;

  Vector centre{};
  Vector half{};
  std::array<Vector, 3> axes{};
};

/// Where `box` first runs into `obstacle`. If they overlap already, any move that goes deeper is stopped at once.
std::optional<Contact> first_contact(const Box& box, const Vector& move, const Box& obstacle);

/// The shortest move that takes `box` out of `obstacle` and rises by `max_rise` at most; nothing if they do not
/// overlap.
std::optional<Vector> way_out(const Box& box, const Box& obstacle, double max_rise);

}  // namespace polymote
