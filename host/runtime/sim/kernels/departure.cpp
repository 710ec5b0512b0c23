// A particle's motion after a contact: through the air, or sliding along the surfaces that support it.
#include <algorithm>

#include "runtime/sim/kernels/flight.hpp"
#include "runtime/sim/kernels/forces.hpp"
#include "runtime/sim/kernels/height_field.hpp"

namespace polymote::kernels {
namespace {

/// Keeps vectors along one surface and, where they would run into a second, along the crease between the two.
class Constraint {
 public:
  Constraint(const Surface& surface, const Surface& other, Expression uses_other, bool may_have_other)
      : surface_(surface),
        other_(other),
        may_have_other_(may_have_other),
        // A rounded normal is not quite of length 1, and the residue of a projection would count as a new contact.
        dual_(surface.normal * (2 - dot(surface.normal, surface.normal))),
        across_(other.normal - dual_ * dot(other.normal, surface.normal)) {
    const Expression squared_sine = dot(across_, other.normal);
    across_ = across_ * select(uses_other & (squared_sine > 1e-6), 1 / squared_sine, constant_like(squared_sine, 0));
  }

  /// For a change of velocity, which the surfaces' own motion does not affect. It is kept from the other surface only
  /// where the move was `blocked`, or the particle would climb without slowing.
  IrVector change(const IrVector& vector, Expression blocked) const {
    const IrVector flat = vector - dual_ * dot(vector, surface_.normal);
    const Expression depth = max(-dot(flat, other_.normal), 0);
    return may_have_other_ ? flat + across_ * select(blocked, depth, constant_like(depth, 0)) : flat;
  }

  struct Motion {
    IrVector vector;
    Expression blocked;  // by the other surface
  };
  /// For a move over `time`; or with a time of 1, a velocity.
  Motion motion(const IrVector& vector, Expression time) const {
    const IrVector flat = vector - dual_ * dot(vector - surface_.velocity * time, surface_.normal);
    const Expression depth = dot(other_.velocity * time - flat, other_.normal);
    return {may_have_other_ ? flat + across_ * max(depth, 0) : flat, depth > 0};
  }

 private:
  const Surface& surface_;
  const Surface& other_;
  bool may_have_other_;
  IrVector dual_;
  IrVector across_;  // along the surface, and away from the other at unit speed
};

}  // namespace

Flight departure(LaneWriter& lane, const StepConstants& constants, const Flight& before, const Rebound& rebound,
                 Expression round) {
  const EmitterDescription& emitter = lane.emitter();
  const Expression zero = lane.number(0);
  const Expression one = lane.number(1);
  const Expression time = rebound.time;
  const Surface& support = before.support;
  Surface surface = rebound.surface;

  // `on_hit` may have thrown the particle off the surface.
  const Expression leaving = dot(rebound.velocity - surface.velocity, surface.normal);
  const Expression rests = (surface.rests > 0) & (leaving <= 1e-5 * extent_of(rebound.velocity) + 1e-12);
  const Expression rests_on_both = rests & (support.rests > 0);
  const Expression is_last = round >= static_cast<double>(max_contacts);
  const Expression stays = rests | (rebound.holds > 0) | is_last;
  const bool several =
      constants.obstacles || emitter.colliders.size() > 1 || lane.has_collider(Collider::Type::heightfield);
  const Constraint constraint(rebound.surface, support, rests_on_both | is_last, several);
  const IrVector velocity =
      lane.rounded(select(rests, constraint.motion(rebound.velocity, one).vector, rebound.velocity));

  // In a crease, the rougher surface's friction applies.
  const Expression other_is_rougher =
      several ? rests_on_both & (support.friction_rate > surface.friction_rate) : lane.no_lanes();
  const IrVector ground = select(other_is_rougher, support.velocity, surface.velocity);
  surface.friction_rate = select(rests, select(other_is_rougher, support.friction_rate, surface.friction_rate), zero);
  surface.pace = select(rests, select(other_is_rougher, support.pace, surface.pace), one);

  const Expression drag = lane.real(constants.drag);
  const IrVector pull = pull_with(lane, constants, rebound.kick_use);
  const compiler::Type exponential = std::max(time.type(), lane.builder().real());  // the wider
  IrVector gain = pull * time;
  IrVector move = (velocity + gain * 0.5) * time;
  if (has_friction(lane)) {
    const Decay decay(surface.friction_rate + drag, time, exponential);
    const IrVector pull_with_ground = pull + ground * surface.friction_rate;
    gain = decay.velocity(velocity, pull_with_ground) - velocity;
    move = ground * time + (decay.move(velocity, pull_with_ground) - ground * time) * surface.pace;
  } else if (constants.has_drag) {
    const Decay decay(drag, time, exponential);
    gain = decay.velocity(velocity, pull) - velocity;
    move = decay.move(velocity, pull);
  }
  move = move + rebound.drift;

  const auto [held_move, blocked] = constraint.motion(move, time);
  const IrVector held_gain = constraint.change(gain, blocked);
  surface.rests = select(rests, one, zero);
  const Flight straight{.from = rebound.position,
                        .move = lane.rounded(select(stays, held_move, move)),
                        .velocity = velocity,
                        .end_velocity = lane.rounded(velocity + select(stays, held_gain, gain)),
                        .time = time,
                        .drift = rebound.drift,
                        .kick_use = rebound.kick_use,
                        .support = surface};
  return follow_height_fields(lane, straight, pull);
}

}  // namespace polymote::kernels
