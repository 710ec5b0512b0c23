// Works out a viewpoint from a game's view and projection matrices.
#pragma once

#include "gl/game/destination.hpp"
#include "gl/viewpoint.hpp"

namespace polymote::draw {

/// Each matrix is 16 floats, column by column. Throws Refusal if they are not a camera's.
render::Viewpoint viewpoint_of(const float* view, const float* projection, const Destination& destination);

}  // namespace polymote::draw
