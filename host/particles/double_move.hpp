// Finds an `update` that moves particles by their velocity, which the host then does again.
#pragma once

#include "kernel/trace.hpp"
#include "particles/plan.hpp"
#include "particles/script.hpp"

namespace polymote {

/// Warns if `update`, in an emitter that integrates, adds a velocity times `dt` to the position. It looks once for each
/// plan. With no trace at hand, as on the interpreted tier, it makes one.
void warn_of_double_move(EmitterPlan& plan, Script& script, const kernel::Trace* trace);

}  // namespace polymote
