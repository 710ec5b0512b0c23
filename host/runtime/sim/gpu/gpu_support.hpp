// What can be told of an emitter's fitness for the GPU before its callbacks are compiled.
#pragma once

#include <optional>

#include "runtime/sim/particle_simulator.hpp"

namespace polymote {

/// Throws Error, with the line and the reason.
void refuse_unless_fit_for_gpu(const EmitterContext& context);

/// The first place where the script's text may read a field called `alive`. The emitter's needs a count from the GPU.
/// Native code always may.
std::optional<Location> reading_of_alive(const Script& script, bool native);

}  // namespace polymote
