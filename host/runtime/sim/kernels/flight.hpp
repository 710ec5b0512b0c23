// Continuous collision as IR. Within a step, a Flight is swept against the colliders (surfaces.cpp), a hit gives a
// Rebound (rebound.cpp), and that gives the next Flight (departure.cpp). The state between them is rounded to float32,
// so the results are the same whether one kernel keeps it in registers or several pass it on in columns.
#pragma once

#include <utility>
#include <vector>

#include "runtime/sim/kernels/lane_writer.hpp"

namespace polymote::kernels {

/// What holds for the particle's whole step.
struct StepConstants {
  IrVector pull;               // as `pull_on` gives it
  IrVector collider_velocity;  // of the effect's frame, where the particle is
  IrVector kick;               // the impulse: what `update` added to the velocity
  Expression drag;             // a float64; 0 where the script moves the particle
  bool has_drag;               // false if that is always 0
  bool integrate;
  bool obstacles;
};

/// How the kick is applied. It is part of the velocity until the particle stays on a surface.
namespace kick_use {
inline constexpr double in_velocity = 0;
inline constexpr double as_force = 1;  // what remains of it acts as a force for the rest of the step
inline constexpr double dropped = 2;
}  // namespace kick_use

/// Whether anything but the host changes the velocity within a flight's step.
bool is_kicked(const LaneWriter& lane, const StepConstants& constants);
/// Whether the particles can meet a surface that has friction.
bool has_friction(const LaneWriter& lane);
Expression step_length(LaneWriter& lane);
/// A float64.
Expression collision_radius(LaneWriter& lane);
/// The constants' pull, with the kick if that has become a force.
IrVector pull_with(LaneWriter& lane, const StepConstants& constants, Expression kick_use);

/// A surface where a particle has touched it.
struct Surface {
  IrVector normal;
  IrVector velocity;
  Expression friction_rate;  // these two are a SlidingFriction
  Expression pace;
  Expression rests;  // 1 if the particle lies on it, pressed there by its forces; else 0
  /// For a height field, its place among the colliders, from 1; else 0. In a flight's support it is negated, unless the
  /// flight runs along that surface.
  Expression ground;
};

/// A move that may meet a surface. It is swept as a straight line.
struct Flight {
  IrVector from;
  IrVector move;
  IrVector velocity;  // at `from`
  IrVector end_velocity;
  Expression time;
  IrVector drift;  // the part of `move` that is not due to the velocity, such as what `update` moved it by
  Expression kick_use;
  Surface support;  // the last surface touched in this step; all 0 before the first
};

/// The particle at a contact, after its bounce. This is what `on_hit` sees.
struct Rebound {
  IrVector position;
  IrVector velocity;
  Expression time;  // left in the step
  IrVector drift;
  Expression kick_use;
  Surface surface;
  Expression holds;  // 1 if it keeps to the surface for the rest of the step, whatever its velocity; else 0
};

/// Values, each with the internal column that holds it between kernels. The other members are in the particle's fields.
using ColumnMap = std::vector<std::pair<size_t, Expression*>>;
ColumnMap columns_of(Flight& flight);
ColumnMap columns_of(Rebound& rebound);

Flight load_flight(LaneWriter& lane);
Rebound load_rebound(LaneWriter& lane);
/// Stores the internal columns of a Flight or a Rebound.
template <class State>
void store_columns(LaneWriter& lane, State state) {
  const bool has_ground = lane.has_collider(Collider::Type::heightfield);
  for (const auto& [column, number] : columns_of(state)) {
    const bool is_ground =
        column == internal::support + surface_column::ground || column == internal::surface + surface_column::ground;
    if (has_ground || !is_ground) lane.store_internal(column, *number);
  }
}

/// A Contact as IR.
struct Hit {
  Expression fraction;
  Expression order;  // among several hits, the lowest is the first
  /// The dot product of the normal and any point of the surface there, at the end of the step. For a height field, how
  /// far straight up the particle must go to lie on it.
  Expression level;
  Surface surface;
  Expression curvature;
  Expression bounce;
  Expression friction;
  Expression is_found;  // may be set where that is known at less cost than the fraction

  Expression found() const { return is_found.code != nullptr ? is_found : fraction <= 1; }
};

/// The first of the two; `a` in a tie.
Hit earlier(const Hit& a, const Hit& b);

/// A collider is hit only from outside, so a move that starts behind or inside it passes through. The collider moves at
/// `velocity`, and reaches its given position at the end of the step. It must not be a mesh. Only `lanes` need a
/// result.
Hit sweep_collider(LaneWriter& lane, const Collider& collider, const Flight& flight, const IrVector& velocity,
                   Expression lanes);

/// How fast the effect's colliders move past this point during the step.
IrVector collider_velocity_at(LaneWriter& lane, const IrVector& point);

struct Impact {
  Rebound rebound;
  Expression hard;  // enough for `on_hit`
  Expression kept;  // the fraction of its motion along the surface that friction leaves
};

/// `round` counts the step's contacts from 1. Past `max_contacts`, the particle does not bounce.
Impact impact(LaneWriter& lane, const StepConstants& constants, const Flight& flight, const Hit& hit, Expression round);

/// `before` is the flight that ended in the contact, which is the step's `round`th. After the last one that may bounce,
/// the particle keeps only its motion along the last two surfaces.
Flight departure(LaneWriter& lane, const StepConstants& constants, const Flight& before, const Rebound& rebound,
                 Expression round);

}  // namespace polymote::kernels
