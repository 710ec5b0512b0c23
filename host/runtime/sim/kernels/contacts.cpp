#include "runtime/sim/kernels/contacts.hpp"

#include <algorithm>
#include <optional>

#include "runtime/sim/kernels/forces.hpp"
#include "runtime/sim/kernels/height_field.hpp"
#include "runtime/sim/kernels/loop.hpp"

namespace polymote::kernels {
namespace {

/// A height field is no finer than float32, to which each flight is rounded anyway. Its contacts then need no
/// conversions, and half the registers.
void choose_precision(LaneWriter& lane) {
  if (lane.has_collider(Collider::Type::heightfield)) lane.compute_in(compiler::Type::f32);
}

// Where the script moves the particle, the forces have already acted for the whole step, as a part of the kick.
StepConstants constants_of(LaneWriter& lane, Variant variant, const IrVector& pull, const IrVector& collider_velocity,
                           const IrVector& kick) {
  return {variant.integrate ? lane.rounded(pull) : lane.numbers({}),
          lane.rounded(collider_velocity),
          lane.rounded(kick),
          variant.integrate ? drag_of(lane) : lane.number(0).to(compiler::Type::f64),
          variant.integrate && has_drag(lane.emitter()),
          variant.integrate,
          variant.obstacles};
}

/// Completes the step's first flight. The lane must be where it would end the step without collisions.
Flight first_flight(LaneWriter& lane, Flight flight) {
  const IrVector none = lane.numbers({});
  flight.move = lane.rounded(lane.position() - flight.from);
  flight.end_velocity = lane.velocity();
  flight.kick_use = lane.number(kick_use::in_velocity);
  flight.support = {none, none, none[0], none[0], none[0], none[0]};
  return flight;
}

/// Meshes are left to Collisions.
bool is_swept_in_kernel(const Collider& collider) { return collider.type != Collider::Type::mesh; }

bool sweeps_colliders(const LaneWriter& lane) {
  return std::ranges::any_of(lane.emitter().colliders, is_swept_in_kernel);
}

Hit first_hit(LaneWriter& lane, const IrVector& collider_velocity, const Flight& flight, Expression lanes,
              std::optional<Hit> first = std::nullopt) {
  for (const Collider& collider : lane.emitter().colliders) {
    if (!is_swept_in_kernel(collider)) continue;
    const Hit hit = sweep_collider(lane, collider, flight, collider_velocity, lanes);
    first = first ? earlier(*first, hit) : hit;
  }
  return first.value();
}

/// The move straight up with which a height field's contact puts the particle on the surface. It takes no time. For any
/// other contact it has no length.
Flight lift_of(LaneWriter& lane, const Flight& flight, const Hit& hit) {
  const Expression zero = lane.number(0);
  Flight lift = flight;
  lift.from = flight.from + flight.move * hit.fraction;
  lift.move = direction_in_space(lane, {0, 1, 0}) * select(hit.found() & (hit.surface.ground > 0), hit.level, zero);
  lift.time = zero;
  return lift;
}

/// Ends a height field's lift at the first collider in its way. Collisions does the same for meshes and obstacles.
Hit under_overhangs(LaneWriter& lane, const Flight& flight, Hit hit) {
  const auto& colliders = lane.emitter().colliders;
  if (!lane.has_collider(Collider::Type::heightfield) || std::ranges::none_of(colliders, may_overhang)) return hit;
  Flight lift = lift_of(lane, flight, hit);
  lift.from = lift.from + hit.surface.velocity * (flight.time * (1 - hit.fraction));
  Expression free = lane.number(1);
  for (const Collider& collider : colliders) {
    if (!may_overhang(collider)) continue;
    const Hit overhang = sweep_collider(lane, collider, lift, lane.numbers({}), lane.all_lanes());
    free = select(overhang.fraction < free, overhang.fraction, free);
  }
  hit.level = select(hit.surface.ground > 0, hit.level * free, hit.level);
  return hit;
}

/// The columns of the rates of rotation that friction can slow.
std::vector<size_t> tumbling_fields(const LaneWriter& lane) {
  std::vector<size_t> rates;
  for (const auto [angle, rate] : turning_fields(lane.emitter())) {
    if (rate != field::spin && lane.builder().fields().stored[rate] && has_friction(lane)) rates.push_back(rate);
  }
  return rates;
}

/// What friction leaves of a rate of rotation after a flight, which is all of it unless the particle slides.
Expression tumble_after(LaneWriter& lane, Expression rate, const Flight& flight) {
  const compiler::Type exponential = std::max(flight.time.type(), lane.builder().real());
  return lane.rounded(rate * Decay(flight.support.friction_rate, flight.time, exponential).kept);
}

/// Metres a second. A contact at more than this speed is nearly always hard.
constexpr double surely_hard_speed = 1;

/// Takes the lane through all its contacts with the emitter's colliders. Gives the lanes that Collisions must take
/// instead, for `on_hit`: those with a hard contact, and perhaps a few more.
Expression bounce_through(LaneWriter& lane, const StepConstants& constants, const Flight& first, Expression lanes) {
  const IrVector first_end = lane.position();
  const Expression one = lane.number(1);

  const std::vector<size_t> tumbling = tumbling_fields(lane);
  std::vector<Expression> rates(tumbling.size());
  std::ranges::transform(tumbling, rates.begin(), [&](size_t field) { return lane.get(field); });

  Loop loop(lanes);
  for (Expression& rate : rates) rate = loop.variable(rate);
  Flight now = first;
  const ColumnMap variables = columns_of(now);
  for (const auto& [column, number] : variables) *number = loop.variable(*number);
  now.end_velocity = loop.variable(first.end_velocity);
  const IrVector end = loop.variable(first_end);
  const Expression flying = loop.variable(lanes);
  const Expression was_hard = loop.variable(lane.no_lanes());
  const Expression round = loop.variable(one);

  const Hit hit = under_overhangs(lane, now, first_hit(lane, constants.collider_velocity, now, flying));
  const auto [rebound, is_hard, kept] = impact(lane, constants, now, hit, round);
  Flight next = departure(lane, constants, now, rebound, round);
  // A fast lane is handed over at once, so that its group need not work out a bounce that will be thrown away.
  const Expression found = flying & hit.found();
  const Expression is_fast =
      lane.builder().variant().on_hit
          ? found & (dot(now.velocity - hit.surface.velocity, hit.surface.normal) < -surely_hard_speed)
          : lane.no_lanes();
  const Expression touched = found & !is_fast;
  const Expression goes_on = touched & (round < static_cast<double>(max_sweeps));
  const IrVector next_end = select(goes_on, lane.rounded(next.from + next.move), select(touched, next.from, end));
  const IrVector next_velocity =
      select(goes_on, next.end_velocity, select(touched, rebound.velocity, now.end_velocity));
  const Expression hard = was_hard | is_fast | (touched & is_hard);
  const Expression next_round = round + 1;
  std::vector<Expression> next_rates = rates;
  for (Expression& rate : next_rates) {
    const Expression bounced = select(touched, lane.rounded(rate * kept), rate);
    rate = select(goes_on, tumble_after(lane, bounced, next), bounced);
  }

  const ColumnMap values = columns_of(next);
  for (size_t i = 0; i < variables.size(); ++i) loop.carry(*variables[i].second, *values[i].second);
  loop.carry(now.end_velocity, next_velocity);
  loop.carry(end, next_end);
  loop.carry(flying, goes_on);
  loop.carry(was_hard, hard);
  loop.carry(round, next_round);
  for (size_t i = 0; i < rates.size(); ++i) loop.carry(rates[i], next_rates[i]);
  loop.repeat_while(touched);

  // The results are those of the round before the last, so a back end can skip the bounce in the last round, which
  // finds no contact.
  lane.set(field::x, end);
  lane.set(field::vx, now.end_velocity);
  for (size_t i = 0; i < rates.size(); ++i) lane.set(tumbling[i], rates[i]);
  return was_hard | is_fast;
}

void store_for_collisions(LaneWriter& lane, const StepConstants& constants, const Flight& flight) {
  lane.store_internals(internal::from, flight.from);
  lane.store_internals(internal::from_velocity, flight.velocity);
  lane.store_internal(internal::time_left, flight.time);
  lane.store_internals(internal::drift, flight.drift);
  lane.store_internals(internal::kick, constants.kick);
  if (!lane.emitter().attractors.empty()) lane.store_internals(internal::pull, constants.pull);
}

/// The contact that Collisions has found with an obstacle.
Hit obstacle_hit(LaneWriter& lane, const Flight& flight) {
  const Expression fraction = lane.internal(internal::obstacle_fraction);
  Surface surface = load_rebound(lane).surface;
  surface.ground = lane.number(0);
  const IrVector at_end = flight.from + flight.move * fraction + surface.velocity * (flight.time * (1 - fraction));
  return {fraction,
          fraction,
          dot(at_end, surface.normal) + lane.internal(internal::obstacle_lift),
          surface,
          lane.number(0),
          lane.internal(internal::obstacle_bounce),
          lane.internal(internal::obstacle_friction)};
}

/// Collisions has put the colliders' velocity in its column, and in `move` how far a changed mesh pushes the particle.
/// The push slides along the first of the other colliders that is in its way, and ends at the second.
void begin_among_meshes(LaneWriter& lane, Flight flight) {
  const IrVector velocity = lane.internals(internal::collider_velocity);
  Flight push = first_flight(lane, flight);
  push.move = flight.move;
  if (sweeps_colliders(lane)) {
    const auto hit_of_push = [&] {
      Flight carried = push;
      carried.move = push.move + velocity * push.time;
      return first_hit(lane, velocity, carried, lane.all_lanes());
    };
    const Hit first = hit_of_push();
    const IrVector& normal = first.surface.normal;
    push.move = select(first.found(), push.move - normal * (dot(push.move, normal) * (1 - first.fraction)), push.move);
    const Hit second = hit_of_push();
    push.move = select(second.found(), push.move * second.fraction, push.move);
  }
  flight.from = lane.rounded(flight.from + push.move);
  lane.set(field::x, lane.position() + push.move);
  store_columns(lane, first_flight(lane, flight));
}

}  // namespace

void move_with_collisions(LaneWriter& lane, const KernelBuilder& builder, const IrVector& from,
                          const IrVector& earlier_velocity, Expression lanes) {
  const Variant variant = builder.variant();
  const Expression dt = lane.argument();
  const IrVector pull = pull_on(lane);
  IrVector drift = lane.position() - from;
  IrVector velocity = lane.velocity();
  advance(lane, pull, dt, variant.integrate);
  if (!variant.integrate) {
    velocity = lane.velocity();
    drift = drift - velocity * dt;
  }
  choose_precision(lane);
  const Flight flight = first_flight(lane, {.from = lane.real(from),
                                            .velocity = lane.real(velocity),
                                            .time = lane.rounded(dt),
                                            .drift = lane.rounded(drift)});
  const StepConstants constants =
      constants_of(lane, variant, pull, collider_velocity_at(lane, flight.from), velocity - earlier_velocity);

  if (builder.defers_contacts()) store_for_collisions(lane, constants, flight);
  if (variant.obstacles) {
    if (sweeps_colliders(lane)) {
      lane.raise(flag::touched, first_hit(lane, constants.collider_velocity, flight, lanes).found() & lanes);
    }
    return;
  }
  // Most contacts are those of particles at rest, and need no `on_hit`.
  const LaneWriter::Fields unchecked = lane.fields();
  const Expression hard = bounce_through(lane, constants, flight, lanes);
  if (!variant.on_hit) return;
  lane.restore(unchecked, hard);
  lane.raise(flag::touched, hard);
}

void write_contact_kernel(LaneWriter& lane, Variant variant, Builtin which) {
  const IrVector pull = lane.emitter().attractors.empty() ? pull_on(lane) : lane.internals(internal::pull);
  choose_precision(lane);
  const Flight flight = load_flight(lane);
  if (which == Builtin::contact_begin) {
    if (lane.has_collider(Collider::Type::mesh)) return begin_among_meshes(lane, flight);
    store_columns(lane, first_flight(lane, flight));
    return lane.store_internals(internal::collider_velocity, collider_velocity_at(lane, flight.from));
  }
  const StepConstants constants =
      constants_of(lane, variant, pull, lane.internals(internal::collider_velocity), lane.internals(internal::kick));
  const Expression round = lane.real(lane.uniform(slot::round));

  if (which == Builtin::contact_depart) {
    const Flight next = departure(lane, constants, flight, load_rebound(lane), round);
    lane.set(field::x, next.from + next.move);
    lane.set(field::vx, next.end_velocity);
    for (const size_t rate : tumbling_fields(lane)) lane.set(rate, tumble_after(lane, lane.get(rate), next));
    return store_columns(lane, next);
  }
  const auto obstacle = variant.obstacles ? std::optional(obstacle_hit(lane, flight)) : std::nullopt;
  const Hit hit =
      under_overhangs(lane, flight, first_hit(lane, constants.collider_velocity, flight, lane.all_lanes(), obstacle));
  const auto [rebound, hard, kept] = impact(lane, constants, flight, hit, round);
  lane.set(field::x, select(hit.found(), rebound.position, lane.position()));
  lane.set(field::vx, select(hit.found(), rebound.velocity, lane.velocity()));
  for (const size_t rate : tumbling_fields(lane))
    lane.set(rate, select(hit.found(), lane.get(rate) * kept, lane.get(rate)));
  store_columns(lane, rebound);
  if (variant.obstacles && lane.has_collider(Collider::Type::heightfield)) {
    // For Collisions to sweep. The flight that was in these columns is over.
    const Flight lift = lift_of(lane, flight, hit);
    lane.store_internals(internal::from, lift.from);
    lane.store_internals(internal::move, lift.move);
  }
  lane.raise(flag::touched, hit.found());
  lane.raise(flag::hit, hit.found() & hard);
}

}  // namespace polymote::kernels
