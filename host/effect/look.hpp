// How an effect is drawn. None of it affects the simulation.
#pragma once

namespace polymote {

/// An emitter's look.
struct Look {};

/// The camera and the stage.
struct View {};

}  // namespace polymote
