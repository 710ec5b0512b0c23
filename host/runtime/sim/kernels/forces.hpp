// Gravity, attractors and drag, and the move that follows from them.
#pragma once

#include "runtime/sim/kernels/lane_writer.hpp"

namespace polymote::kernels {

/// The exact motion over some time of a particle whose acceleration is `pull - rate * velocity`.
struct Decay {
  /// `exponential` is the type that its one maths function is computed in. Only float64 has the same bits on every
  /// tier.
  Decay(Expression rate, Expression time, compiler::Type exponential);

  IrVector velocity(const IrVector& start, const IrVector& pull) const { return start * kept + pull * reach; }
  IrVector move(const IrVector& start, const IrVector& pull) const { return start * reach + pull * drop; }

  Expression kept;   // the fraction of the velocity that remains
  Expression reach;  // the integral of `kept` over the time
  Expression drop;   // the integral of `reach`
};

/// Whether the drag can be other than 0.
bool has_drag(const EmitterDescription& emitter);
/// A float64.
Expression drag_of(LaneWriter& lane);

/// The acceleration that gravity, the attractors and the wind would give the particle at rest.
IrVector pull_on(LaneWriter& lane);

/// Changes the velocity over `dt`; and the position and the angles, if `integrate`.
void advance(LaneWriter& lane, const IrVector& pull, Expression dt, bool integrate);

/// The columns of an angle and of its rate.
struct TurningField {
  size_t angle;
  size_t rate;
};
/// `angle`, and then the three of the rotation if the emitter has one.
std::vector<TurningField> turning_fields(const EmitterDescription& emitter);

/// Takes whole turns off an angle in these lanes, so that float32 still holds a step's spin.
void wrap_angle(LaneWriter& lane, size_t field, Expression lanes);

}  // namespace polymote::kernels
