// A particle's step with collisions: in one kernel, or in rounds of several where the host must act between contacts.
#pragma once

#include "runtime/sim/kernels/flight.hpp"

namespace polymote::kernels {

/// Applies the forces, moves the particle and takes it through its contacts. It was at `from` with `earlier_velocity`
/// before `update`. A lane that is flagged for Collisions stays where it would be without collisions.
void move_with_collisions(LaneWriter& lane, const KernelBuilder& builder, const IrVector& from,
                          const IrVector& earlier_velocity, Expression lanes);

/// Writes one of the three kernels that Collisions runs.
void write_contact_kernel(LaneWriter& lane, Variant variant, Builtin which);

}  // namespace polymote::kernels
