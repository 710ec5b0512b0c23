// A newborn's start values, and its way from the emitter's frame to the particles' space.
#pragma once

#include "runtime/sim/kernels/lane.hpp"

namespace polymote::kernels {

/// Sets every field from the effect file.
void set_start_values(Lane& lane);

/// Adds the emitter's position at the time of birth, which is all the placing that an effect needs while it stands at
/// the origin; and wraps a very large angle.
void finish_init(Lane& lane);

/// The whole transform and the inherited velocity. They read the `placing` slots.
void place_in_world(Lane& lane);
void place_at_parent(Lane& lane);

}  // namespace polymote::kernels
