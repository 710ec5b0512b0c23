#include "particles/stages/contacts.hpp"

#include <optional>

#include "particles/obstacles.hpp"
#include "particles/stages/surfaces.hpp"

namespace polymote::stages {
namespace {

using kernel::Op;
using kernel::Type;

constexpr double resting_speed = 0.1;

/// A quicker change of velocity than this, in metres a second each second, is a script's kick and no steady pull.
double most_steady_pull(const EmitterDescription& emitter) {
  constexpr double by_script = 60;
  double pull = by_script + std::sqrt(dot(emitter.gravity, emitter.gravity));
  for (const Attractor& attractor : emitter.attractors) pull += std::abs(attractor.strength);
  return pull;
}

Touch first_touch(Lane& lane, const Flight& flight, std::optional<Touch> first = std::nullopt) {
  for (const Collider& collider : lane.emitter().colliders) {
    const Touch met = touch(lane, collider, flight.from, flight.move, flight.support);
    first = first ? earlier(*first, met) : met;
  }
  return first.value();
}

struct Rebound {
  Flight onwards;
  Expression hard;
};

// The velocity is that of the end of the step, so it holds speed that gravity adds only after the contact. That late
// part does not count towards the approach; and a hop so low that it would feed on it gets the true rebound instead.
// Otherwise nothing would come to rest: one step of gravity at 60 Hz is more than `resting_speed`.
Rebound rebound(Lane& lane, const Flight& flight, const Touch& met) {
  const Expression zero = lane.number(0);
  const Expression speed = -dot(flight.velocity, met.normal);
  const Expression gained = speed + dot(flight.earlier_velocity, met.normal);
  const Expression is_steady = gained <= most_steady_pull(lane.emitter()) * flight.time;
  const Expression late = select(is_steady, max(gained, 0), zero) * (1 - met.share);
  const Expression approach = speed - late;
  // A script may move a particle and leave its velocity alone.
  const Expression is_pushed =
      -dot(flight.move, met.normal) > (resting_speed + late) * flight.time + contact_tolerance(0.0);
  const Expression hard = (approach >= resting_speed) | is_pushed;

  const Expression most_kept = max(met.bounce, (7 + met.bounce) / 8);
  const Expression feeds = met.bounce * speed + late > most_kept * approach;
  const Expression bounced = select(feeds, met.bounce * approach - late, met.bounce * speed);
  const Expression away = max(select(hard, max(bounced, 0), zero), -speed);
  const Point sliding = (flight.velocity + met.normal * speed) * (1 - met.friction);

  const Point velocity = lane.rounded(sliding + met.normal * away);
  const Point reached = flight.from + flight.move * met.share;
  const Point on_surface = lane.rounded(reached - met.normal * (dot(reached, met.normal) - met.level));
  const Expression time = lane.rounded(flight.time * (1 - met.share));
  return {{on_surface, velocity, velocity * time, velocity, time, lane.rounded(met.normal)}, hard};
}

/// A loop of the kernel, whose variables must all be made before anything else in it.
class Loop {
 public:
  explicit Loop(Expression any) : code_(*any.code) { code_.emit(Op::loop, Type::none); }

  Expression variable(Expression first) { return first.with(code_.emit(Op::carried, first.type(), first.id)); }
  Point variable(const Point& first) {
    return each_axis([&](size_t axis) { return variable(first[axis]); });
  }

  void carry(Expression variable, Expression next) { code_.emit(Op::carry, Type::none, variable.id, next.id); }
  void carry(const Point& variable, const Point& next) {
    for (size_t axis = 0; axis < 3; ++axis) carry(variable[axis], next[axis]);
  }

  void repeat_while(Expression lanes) { code_.emit(Op::repeat, Type::none, lanes.id); }

 private:
  kernel::Builder& code_;
};

}  // namespace

Flight flight_from(Lane& lane, const Point& from, const Point& earlier_velocity, Expression time) {
  return {from, earlier_velocity, lane.position() - from, lane.velocity(), lane.rounded(time), lane.numbers({})};
}

Expression meets_collider(Lane& lane, const Flight& flight) {
  return lane.emitter().colliders.empty() ? lane.no_lanes() : first_touch(lane, flight).found();
}

Expression bounce_through(Lane& lane, const Flight& flight, Expression lanes) {
  const Point first_end = lane.position();
  const Expression one = lane.number(1);

  Loop loop(lanes);
  const Flight now{loop.variable(flight.from), loop.variable(flight.earlier_velocity),
                   loop.variable(flight.move), loop.variable(flight.velocity),
                   loop.variable(flight.time), loop.variable(flight.support)};
  const Point end = loop.variable(first_end);
  const Expression flying = loop.variable(lanes);
  const Expression was_hard = loop.variable(lane.no_lanes());
  const Expression round = loop.variable(one);

  const Touch met = first_touch(lane, now);
  const Rebound after = rebound(lane, now, met);
  const Flight& next = after.onwards;
  const Expression touched = flying & met.found();
  const Expression goes_on = touched & (round < static_cast<double>(max_contacts));
  const Point next_end = select(goes_on, lane.rounded(next.from + next.move), select(touched, next.from, end));
  const Point next_velocity = select(touched, next.velocity, now.velocity);
  const Expression hard = was_hard | (touched & after.hard);
  const Expression next_round = round + 1;

  loop.carry(now.from, next.from);
  loop.carry(now.earlier_velocity, next_velocity);
  loop.carry(now.move, next.move);
  loop.carry(now.velocity, next_velocity);
  loop.carry(now.time, next.time);
  loop.carry(now.support, next.support);
  loop.carry(end, next_end);
  loop.carry(flying, goes_on);
  loop.carry(was_hard, hard);
  loop.carry(round, next_round);
  loop.repeat_while(goes_on);

  lane.set(field::x, next_end);
  lane.set(field::vx, next_velocity);
  return hard;
}

void bounce_once(Lane& lane, bool first, bool obstacles) {
  const Expression time = lane.extra(extra::time_left);
  const Point position = lane.position();
  const Point velocity = lane.velocity();
  const Flight flight = first
                            ? flight_from(lane, lane.extras(extra::from), lane.extras(extra::from_velocity), time)
                            : Flight{position, velocity, velocity * time, velocity, time, lane.extras(extra::support)};

  std::optional<Touch> obstacle;
  if (obstacles) {
    const Expression share = lane.extra(extra::obstacle_share);
    const Point normal = lane.extras(extra::normal);
    // A share below 0 puts the surface behind the start, and so lifts the particle back onto it.
    obstacle = {max(share, 0), normal, dot(flight.from + flight.move * share, normal),
                lane.extra(extra::obstacle_bounce), lane.extra(extra::obstacle_friction)};
  }
  const Touch met = first_touch(lane, flight, obstacle);
  const Rebound after = rebound(lane, flight, met);

  lane.set(field::x, select(met.found(), after.onwards.from, first ? position : position + flight.move));
  lane.set(field::vx, select(met.found(), after.onwards.velocity, velocity));
  lane.store_extra(extra::time_left, after.onwards.time);
  lane.store_extras(extra::normal, met.normal);
  lane.store_extras(extra::support, met.normal);
  lane.raise(flag::touched, met.found());
  lane.raise(flag::hit, met.found() & after.hard);
}

}  // namespace polymote::stages
