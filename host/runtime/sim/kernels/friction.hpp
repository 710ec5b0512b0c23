// The friction of a surface on a particle that rests on it.
#pragma once

#include "common/maths/functions.hpp"

namespace polymote {

/// A surface's `friction` is the fraction of its speed that a sliding particle loses at the start of each sixtieth of a
/// second. These two numbers give the same speeds and distances as a smooth motion, which any step can follow.
struct SlidingFriction {
  double rate = 0;  // at which the speed decays, each second
  double pace = 1;  // the fraction of its speed at which the particle moves
};

inline SlidingFriction sliding_friction(double friction) {
  constexpr double times_a_second = 60;
  constexpr double at_once = 1e12;
  if (friction < 1e-9) return {};
  if (friction >= 1) return {at_once, 0};
  const double decay = -compute(Maths::log, 1 - friction);
  return {decay * times_a_second, decay * (1 - friction) / friction};
}

}  // namespace polymote
