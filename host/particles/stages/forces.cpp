#include "particles/stages/forces.hpp"

#include "particles/noise.hpp"

namespace polymote::stages {
namespace {

/// Gravity and wind keep their directions in the world, however a local emitter is turned.
Point from_world(Lane& lane, const Vector& direction) {
  if (lane.emitter().space == Space::world) return lane.numbers(direction);
  return Frame(lane, slot::frame).inwards(lane.numbers(direction));
}

/// A pull along `offset`, whose length is the distance from the attractor. It is 0 at the attractor itself.
Point pull_along(const Point& offset, const Attractor& attractor) {
  const Expression inverse_distance = 1 / sqrt(dot(offset, offset) + 1e-24);
  const Expression nearness = min(inverse_distance * attractor.radius, 1);
  Expression scale = inverse_distance * attractor.strength;
  for (int power = 0; power < attractor.falloff; ++power) scale = scale * nearness;
  return offset * scale;
}

Point acceleration(Lane& lane, const Attractor& attractor) {
  if (attractor.type == Attractor::Type::turbulence) {
    // The eddies belong to the air, so they do not move with the effect.
    const Point drift = attractor.position + lane.numbers(attractor.scroll) * lane.real(lane.uniform(slot::start));
    return curl((lane.position() - drift) * (1 / attractor.scale)) * attractor.strength;
  }
  const Point inwards = fixture_position(lane, attractor.position) - lane.position();
  if (attractor.type == Attractor::Type::point) return pull_along(inwards, attractor);
  return pull_along(cross(inwards, fixture_direction(lane, attractor.axis)), attractor);
}

}  // namespace

void advance(Lane& lane, Expression dt, bool integrate) {
  const EmitterDescription& emitter = lane.emitter();
  Point pull = from_world(lane, emitter.gravity);
  for (const Attractor& attractor : emitter.attractors) pull = pull + acceleration(lane, attractor);
  const Point wind = from_world(lane, emitter.wind);
  const bool pulls_any_way =
      !emitter.attractors.empty() || (emitter.space == Space::local && emitter.gravity != Vector{});

  for (size_t axis = 0; axis < 3; ++axis) {
    const Expression before = lane.get(field::vx + axis);
    Expression after = before;
    if (pulls_any_way || emitter.gravity[axis] != 0) after = after + pull[axis] * dt;
    if (emitter.drag != 0) after = after + (wind[axis] - after) * min(emitter.drag * dt, 1);

    // The mean of the two velocities makes a constant pull give an exact parabola.
    const bool changed = after.id != before.id;
    if (changed) lane.set(field::vx + axis, after);
    if (integrate)
      lane.set(field::x + axis, lane.get(field::x + axis) + (changed ? (before + after) / 2 : before) * dt);
  }
  if (integrate) lane.set(field::angle, lane.get(field::angle) + lane.get(field::spin) * dt);
}

}  // namespace polymote::stages
