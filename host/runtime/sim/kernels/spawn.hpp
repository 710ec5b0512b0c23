// Spawning as IR: a new particle's start values, and its transform from the emitter's frame to the particles' space.
#pragma once

#include "runtime/sim/kernels/lane_writer.hpp"

namespace polymote::kernels {

/// Sets every field from the effect file.
void set_start_values(LaneWriter& lane);

/// Adds the emitter's position at the time of birth, which is all the placing that an effect needs while it stands at
/// the origin; and wraps a very large angle.
void finish_init(LaneWriter& lane);

/// The whole transform and the inherited velocity. They read the `placing` slots.
void place_in_world(LaneWriter& lane);
void place_at_parent(LaneWriter& lane);

}  // namespace polymote::kernels
