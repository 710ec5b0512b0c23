// A particle's flight on from a contact, through the air or along the surfaces that hold it.
#pragma once

#include "runtime/sim/kernels/flight.hpp"

namespace polymote::kernels {

/// `before` is the flight that ended in the contact, which is the step's `round`th. After the last one that may bounce,
/// the particle keeps only its motion along the last two surfaces.
Flight departure(Lane& lane, const StepConstants& constants, const Flight& before, const Rebound& rebound,
                 Expression round);

}  // namespace polymote::kernels
