// Things outside an effect that stop its particles.
#pragma once

#include <span>

#include "effect/description.hpp"

namespace polymote {

/// A particle's straight path through a step, or through what is left of one, in the world.
struct Move {
  Vector from;
  Vector to;
};

struct Contact {
  static constexpr double none = 2;

  double share = none;  // of the move that comes before it, from 0 to 1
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

/// In metres, where the largest coordinate has this size.
template <class Number>
Number contact_tolerance(Number extent) {
  return 1e-4 + 1e-6 * extent;
}

}  // namespace polymote
