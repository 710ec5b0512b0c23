// A particle's step among surfaces: in one kernel, or in rounds of several where the host must act between contacts.
#pragma once

#include "runtime/sim/kernels/flight.hpp"

namespace polymote::kernels {

/// Applies the forces, moves the particle and takes it through its contacts. It was at `from` with `earlier_velocity`
/// before `update`. A lane that is flagged for Collisions stays at the end of its plain move.
void move_among_surfaces(Lane& lane, const KernelBuilder& builder, const Point& from, const Point& earlier_velocity,
                         Expression lanes);

/// For the lanes that Collisions has taken.
void run_contact_pass(Lane& lane, Variant variant, ContactPass pass);

}  // namespace polymote::kernels
