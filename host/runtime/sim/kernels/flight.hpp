// A particle's way from one surface to the next within a step. Every number here has been rounded to float32, so the
// results are the same whether one kernel keeps them in registers or several pass them on in columns.
#pragma once

#include <utility>
#include <vector>

#include "runtime/sim/kernels/lane.hpp"

namespace polymote::kernels {

/// What holds for the particle's whole step.
struct StepConstants {
  Point pull;               // as `pull_on` gives it
  Point collider_velocity;  // of the effect's frame, where the particle is
  Point kick;               // what `update` added to the velocity
  bool integrate;
  bool obstacles;
};

/// What has become of the kick. It is part of the velocity until the particle stays on a surface.
namespace kick_use {
inline constexpr double in_velocity = 0;
inline constexpr double as_force = 1;  // the rest of it is spread over the rest of the step
inline constexpr double dropped = 2;
}  // namespace kick_use

/// Whether anything but the host changes the velocity within a flight's step.
bool is_kicked(const Lane& lane, const StepConstants& constants);
Expression step_length(Lane& lane);
/// The constants' pull, with the kick if that has become a force.
Point pull_with(Lane& lane, const StepConstants& constants, Expression kick_use);

/// A surface where a particle has touched it.
struct Surface {
  Point normal;
  Point velocity;
  Expression friction_rate;  // these two are a SlidingFriction
  Expression pace;
  Expression rests;  // 1 if the particle lies on it, pressed there by its forces; else 0
};

/// A move that may meet a surface. It is swept as a straight line.
struct Flight {
  Point from;
  Point move;
  Point velocity;  // at `from`
  Point end_velocity;
  Expression time;
  Point drift;  // the part of `move` that is not due to the velocity, such as what `update` moved it by
  Expression kick_use;
  Surface support;  // the last that it touched in this step; all 0 before the first
};

/// The particle at a contact, after its bounce. This is what `on_hit` sees.
struct Rebound {
  Point position;
  Point velocity;
  Expression time;  // that is left
  Point drift;
  Expression kick_use;
  Surface surface;
  Expression holds;  // 1 if it keeps to the surface for the rest of the step, whatever its velocity; else 0
};

/// Numbers, each with the extra column that holds it between kernels. The others are in the particle's own fields.
using ColumnMap = std::vector<std::pair<size_t, Expression*>>;
ColumnMap columns_of(Flight& flight);
ColumnMap columns_of(Rebound& rebound);

Flight load_flight(Lane& lane);
void store_flight(Lane& lane, Flight flight);
Rebound load_rebound(Lane& lane);
/// Stores the extra columns only.
void store_rebound(Lane& lane, Rebound rebound);

}  // namespace polymote::kernels
