// Collision response: whether a particle bounces off a surface or comes to rest on it, and how fast it leaves.

#include "common/maths/obstacles.hpp"
#include "runtime/sim/kernels/flight.hpp"
#include "runtime/sim/kernels/forces.hpp"

namespace polymote::kernels {
namespace {

/// A particle rests if it is slower than its forces would make it in this time. A time, unlike a speed, suits any unit
/// of length.
constexpr double resting_time = 0.01;

/// A contact along its normal. Speeds are relative to the surface.
struct Response {
  Expression speed;         // into the surface, at the contact
  Expression impact_speed;  // the part of that speed which counts as an impact
  Expression resting;       // the highest impact speed at which the particle rests; 0 if nothing presses it there
  Expression away;          // the speed after a bounce
  Expression least_hop;     // a bounce that is no faster ends in rest
  Expression skims;         // it has only fallen back from a slide along a sphere's tangent
  Expression lag;           // how far the stored speed is ahead of the move's
  Expression holds;         // as in Rebound
  Expression is_throw;      // the script has set it going in this step
  Expression is_pushed;     // by a script that moves it and leaves its velocity alone
};

/// At the contact, the true curve lags the straight line by this fraction of the flight's gain of velocity times its
/// time.
Expression bend_at(const Flight& flight, const Hit& hit, const StepConstants& constants) {
  const Expression fraction = hit.fraction;
  const Expression parabola = fraction * (1 - fraction) * 0.5;
  if (!constants.has_drag) return parabola;
  // A rational form of the exponentials, which is right for no drag and for a great deal.
  const Expression z = flight.time * constants.drag.to(flight.time.type());
  return parabola * (1 + z * (1. / 6)) / (1 + z * fraction * (1. / 3 + z * (1. / 12)));
}

Response response_to_forces(LaneWriter& lane, const StepConstants& constants, const Flight& flight, const Hit& hit,
                            const Surface& surface, const IrVector& sliding, Expression bend) {
  const auto into = [&](const IrVector& vector) { return -dot(vector, surface.normal); };
  const Expression start = into(flight.velocity - surface.velocity);
  const Expression end = into(flight.end_velocity - surface.velocity);
  const Expression gain = end - start;
  // The flight's own gain counts too, since a surface that it slides along turns the pull.
  const Expression pressure =
      max(max(into(pull_with(lane, constants, flight.kick_use)), gain / max(flight.time, 1e-9)), 0);

  // The speed on the true curve, so that the energy of a bounce does not depend on where in its step it falls.
  const Expression drag = lane.real(constants.drag);
  const Expression even = start + gain * hit.fraction;
  const Expression pulled = !constants.has_drag ? gain : gain + drag * into(flight.move - flight.drift);
  Expression speed = sqrt(max(even * even + 2 * bend * gain * pulled, 0));
  if (constants.has_drag) {
    // A whole hop that lies within the step loses speed to the air too.
    const Expression hop = select(hit.fraction > 0, lane.number(0), max(-start, 0));
    speed = speed / (1 + lane.real(constants.drag * 2 / 3) * hop / max(pressure, 1e-20));
  }
  speed = min(speed, max(start, end));
  // Under drag this stays below the terminal speed.
  const Expression resting = pressure * lane.real(resting_time / (1 + 2 * resting_time * drag_of(lane)));

  const Expression dt = step_length(lane);
  const Expression skims = lane.has_collider(Collider::Type::sphere)
                               ? hit.fraction * into(flight.move) < hit.curvature * dot(sliding, sliding) * dt * dt
                               : lane.no_lanes();
  // A moving surface that touched it already has only changed its own speed.
  const Expression is_carried = (hit.fraction <= 0) & (abs(into(surface.velocity)) > 0);
  return {.speed = speed,
          .impact_speed = select(is_carried, lane.number(0), select(skims, start, speed)),
          .resting = resting,
          .away = hit.bounce * speed,
          .least_hop = resting,
          .skims = skims,
          .lag = lane.number(0),
          .holds = lane.no_lanes(),
          .is_throw = lane.no_lanes(),
          .is_pushed = lane.no_lanes()};
}

/// The speed to leave with, for a script that adds `kick` to the approach in every step. Such a script's velocity is
/// that of the middle of a step, and this keeps `bounce` squared of the energy that its steps conserve.
Expression rebound_under_kicks(Expression speed, Expression bounce, Expression kick, Expression fraction_left) {
  const Expression lead = kick * (fraction_left - 0.5);
  const Expression least = kick * kick * 0.25;
  const Expression square = lead * lead - least + bounce * bounce * (speed * speed - 2 * lead * speed + least);
  return select(square > 0, max(sqrt(square) - lead, 0), constant_like(speed, 0));
}

/// Allows for what `update` has done in this step, which it did all at once.
void allow_for_script(LaneWriter& lane, const StepConstants& constants, const Flight& flight, const Hit& hit,
                      const Surface& surface, const IrVector& whole_kick, Response& response) {
  const Expression zero = lane.number(0);
  const Expression kick = -dot(whole_kick, surface.normal);
  const Expression fraction_left = flight.time * (1 - hit.fraction) / step_length(lane);
  if (!constants.integrate) {
    // A script that moves the particle before it adds to the velocity leaves the velocity ahead of the move.
    response.lag = min(max(dot(flight.drift, surface.normal) / max(flight.time, 1e-9), 0), max(kick, 0));
    response.speed = response.speed - response.lag;
    response.impact_speed = response.impact_speed - response.lag;
  }

  // A kick that is small beside the speed is taken for a steady force, and one that dwarfs the earlier speed for a
  // single throw, which rebounds in full. Of any other, the surface absorbs the part that falls after the contact.
  const Expression is_force = 2 * abs(kick) <= response.speed;
  const Expression is_throw = 32 * extent_of(flight.velocity - surface.velocity - whole_kick) < extent_of(whole_kick);
  response.is_throw = is_throw;
  const Expression was_there = (hit.fraction < 1. / 16) | response.skims;
  const Expression absorbed =
      max(kick, 0) * select(was_there, lane.number(1), select(is_force | is_throw, zero, fraction_left));
  response.impact_speed = response.impact_speed - absorbed;
  response.away = select(is_force, rebound_under_kicks(response.speed, hit.bounce, kick, fraction_left),
                         hit.bounce * (response.speed - absorbed));
  response.resting =
      max(response.resting + select(is_force | was_there, kick * (resting_time / step_length(lane)), zero), 0);

  // Hops of a step or two would gain energy from the kicks. So a hop starts from the surface, and the shortest are
  // dropped.
  response.holds = (kick > 0) & !is_force;
  response.least_hop = max(response.resting, select(is_force | is_throw, zero, kick * 0.5));
  response.is_pushed =
      -dot(flight.drift, surface.normal) > response.resting * flight.time + contact_tolerance(extent_of(flight.from));
}

/// Where a particle that has used up its sweeps ends the step. It goes with the surface, unless that would crush it
/// into the last one.
IrVector stopping_place(const IrVector& position, const Surface& surface, const Surface& support, Expression time) {
  const Expression is_crushed =
      dot(surface.velocity - support.velocity, support.normal) < extent_of(surface.velocity) * -1e-3;
  return select(is_crushed, position, position + surface.velocity * time);
}

}  // namespace

Impact impact(LaneWriter& lane, const StepConstants& constants, const Flight& flight, const Hit& hit,
              Expression round) {
  const Expression zero = lane.number(0);
  const Expression one = lane.number(1);
  Surface surface{lane.rounded(hit.surface.normal),
                  lane.rounded(hit.surface.velocity),
                  lane.rounded(hit.surface.friction_rate),
                  lane.rounded(hit.surface.pace),
                  zero,
                  hit.surface.ground};
  const IrVector& normal = surface.normal;
  const auto along = [&](const IrVector& vector) { return vector - normal * dot(vector, normal); };
  const Expression time = lane.rounded(flight.time * (1 - hit.fraction));
  const IrVector gain = flight.end_velocity - flight.velocity;
  const Expression drag = lane.real(constants.drag);
  const Expression bend = bend_at(flight, hit, constants);
  const Expression gained = !constants.has_drag ? hit.fraction : hit.fraction + bend * flight.time * drag;
  const IrVector arrival = flight.velocity + gain * gained - surface.velocity;
  IrVector sliding = along(arrival);

  const Expression has_kick = equals(flight.kick_use, kick_use::in_velocity);
  const IrVector kick = select(has_kick, constants.kick, lane.numbers({}));
  Response response = response_to_forces(lane, constants, flight, hit, surface, sliding, bend);
  const Expression is_wedged = (round > 1) & (time > step_length(lane) * 0.75);
  if (is_kicked(lane, constants)) {
    allow_for_script(lane, constants, flight, hit, surface, kick, response);
    // Between two surfaces, a rattle that is slower than the kick would also gain energy from it.
    response.least_hop = max(response.least_hop, select(is_wedged, extent_of(kick) * 0.5, zero));
  }
  const Expression noise = 1e-4 * extent_of(arrival) + rounding_margin(extent_of(flight.from));
  const Expression strikes = response.impact_speed > response.resting + noise;
  const Expression rests = (response.least_hop > 0) & ((response.away <= response.least_hop) | !strikes);
  const Expression bounces = strikes & !rests;

  // Along a surface, a kick that came all at once would carry the particle through a corner and up the other side.
  // After `on_hit` it is dropped, since that may have stopped the particle for good.
  Expression use = flight.kick_use;
  if (is_kicked(lane, constants)) {
    const Expression stays = has_kick & (rests | response.holds | is_wedged);
    const Expression is_hard = strikes | response.is_pushed;
    sliding = sliding - along(kick) * select(stays & !(is_hard & response.is_throw), time / step_length(lane), zero);
    use = select(stays, select(is_hard, lane.number(kick_use::dropped), lane.number(kick_use::as_force)), use);
  }
  const Expression kept = select(strikes, 1 - hit.friction, one);
  const IrVector bounced =
      sliding * kept + normal * select(bounces, response.away - response.lag, max(-response.speed, 0));

  // The contact is on the straight line, which cannot pass through another surface. The next move makes up the
  // distance to the true curve.
  const IrVector sag = gain * (flight.time * bend);
  const IrVector drift =
      along(flight.drift * (1 - hit.fraction) - sag) * select(rests, surface.pace, 1 - hit.friction) +
      normal * select(bounces, response.lag * time, zero);
  const IrVector& exact_normal = hit.surface.normal;
  const IrVector reached = flight.from + flight.move * hit.fraction;
  const IrVector position =
      select(surface.ground > 0, reached + direction_in_space(lane, {0, 1, 0}) * hit.level,
             reached - exact_normal * (dot(reached + surface.velocity * time, exact_normal) - hit.level));

  // A bounce that is one too many waits for the next step.
  const Expression is_late = round > static_cast<double>(max_contacts);
  const Expression stops = round >= static_cast<double>(max_sweeps);
  surface.rests = select(rests & !is_late, one, zero);
  return {{lane.rounded(select(stops, stopping_place(position, surface, flight.support, time), position)),
           lane.rounded(surface.velocity + select(is_late, arrival, bounced)), time, lane.rounded(drift), use, surface,
           select(response.holds, one, zero)},
          (strikes | response.is_pushed) & !is_late,
          select(is_late, one, kept)};
}

}  // namespace polymote::kernels
