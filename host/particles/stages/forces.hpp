// Gravity, attractors and drag, and the move that follows from them.
#pragma once

#include "particles/stages/lane.hpp"

namespace polymote::stages {

/// Changes the velocity over `dt`; and the position and the angle, if `integrate`.
void advance(Lane& lane, Expression dt, bool integrate);

}  // namespace polymote::stages
