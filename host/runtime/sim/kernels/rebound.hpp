// Whether a particle bounces off a surface or comes to rest on it, and how fast it leaves.
#pragma once

#include "runtime/sim/kernels/surfaces.hpp"

namespace polymote::kernels {

struct Impact {
  Rebound rebound;
  Expression hard;  // enough for `on_hit`
};

/// `round` counts the step's contacts from 1. Past `max_contacts`, the particle does not bounce.
Impact impact(Lane& lane, const StepConstants& constants, const Flight& flight, const Touch& met, Expression round);

}  // namespace polymote::kernels
