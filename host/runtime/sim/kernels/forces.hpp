// Gravity, attractors and drag, and the move that follows from them.
#pragma once

#include "runtime/sim/kernels/lane.hpp"

namespace polymote::kernels {

/// The exact motion over some time of a particle whose acceleration is `pull - rate * velocity`.
struct Decay {
  Decay(Expression rate, Expression time);

  Point velocity(const Point& start, const Point& pull) const { return start * kept + pull * reach; }
  Point move(const Point& start, const Point& pull) const { return start * reach + pull * drop; }

  Expression kept;   // of the velocity
  Expression reach;  // the integral of `kept` over the time
  Expression drop;   // and that of `reach`
};

double drag_of(const EmitterDescription& emitter);

/// The acceleration that gravity, the attractors and the wind would give the particle at rest.
Point pull_on(Lane& lane);

/// Changes the velocity over `dt`; and the position and the angle, if `integrate`.
void advance(Lane& lane, const Point& pull, Expression dt, bool integrate);

/// Takes whole turns off the angle in these lanes, so that float32 still holds a step's spin.
void wrap_angle(Lane& lane, Expression lanes);

}  // namespace polymote::kernels
