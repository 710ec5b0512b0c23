// Things outside an effect that stop its particles.
#pragma once

#include <span>

#include "effect/description.hpp"

namespace polymote {

/// A particle's straight path through a step, or through what is left of one, in the world.
struct Move {
  Vector from;
  Vector to;
  Vector support{};  // the normal of the surface that it has just touched, if any
};

struct Contact {
  static constexpr double none = 2;

  double share = none;  // of the move that comes before it, up to 1; below 0 lifts the particle onto the surface
  Vector normal{};      // of length 1, out of the obstacle
  double bounce = 0;
  double friction = 0;
};

class Obstacles {
 public:
  virtual ~Obstacles() = default;

  /// Sets the contact of each move that runs into a surface from outside, and leaves the others alone. Positions are
  /// rounded to float32, so a move that starts `contact_tolerance` or less inside a surface counts as starting on it.
  virtual void sweep(std::span<const Move> moves, std::span<Contact> contacts) const = 0;
};

/// A move runs along a surface if it closes on it by no more than this share of its length. A velocity along a surface
/// keeps a little of the normal when it is rounded, and that must not count as another contact.
inline constexpr double least_slope = 1e-6;

/// Normals whose dot product is below this face each other. A face that lies so against a move's support is not met.
inline constexpr double opposite = -0.999;

/// In metres, where the largest coordinate has this size.
template <class Number>
Number contact_tolerance(Number extent) {
  return 1e-4 + 1e-6 * extent;
}

/// How far a point is from leaving a box by one of its faces. `offset` from the centre and `support` are along that
/// face's normal. The box counts as a little larger, so that nothing slips through a joint; and the point as a little
/// above its support, so that it does not catch on the next box of a floor.
template <class Number>
Number depth_behind_face(Number offset, Number support, double half_size, Number tolerance) {
  return half_size + tolerance - (offset + support * (2 * tolerance));
}

}  // namespace polymote
