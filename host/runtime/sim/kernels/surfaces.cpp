#include "runtime/sim/kernels/surfaces.hpp"

#include <algorithm>

#include "common/maths/box_entry.hpp"
#include "runtime/sim/kernels/friction.hpp"

namespace polymote::kernels {
namespace {

/// A move as a collider sees it, from where the step leaves that collider.
struct Sweep {
  Sweep(Lane& of, const Flight& flight, const Point& velocity)
      : lane(of), from(flight.from + velocity * flight.time), move(flight.move - velocity * flight.time) {
    const Expression extent = extent_of(from);
    const Expression length = extent_of(move) + extent_of(flight.move);
    const Expression least_approach = length * (least_slope / 2) + 1e-12;
    margins = {4 * rounding_margin(extent), rounding_margin(extent), contact_tolerance(extent),
               least_approach * least_approach};
  }

  Expression closes(Expression approach) const {
    return (approach > 0) & (approach * approach > margins.least_squared_approach);
  }
  /// A start that only rounding keeps from the surface is on it.
  Expression share_if(Expression found, Expression height, Expression fraction) const {
    return select(found, select(height > margins.rounding, fraction, lane.number(0)), lane.number(Contact::none));
  }

  Lane& lane;
  Point from;
  Point move;
  Margins<Expression> margins;
};

bool has_box(const EmitterDescription& emitter) {
  return std::ranges::any_of(emitter.colliders, [](const Collider& one) { return one.type == Collider::Type::box; });
}

Touch plane_touch(const Sweep& sweep, const Point& position, const Point& normal) {
  const Expression true_level = dot(position, normal);
  // The skin keeps a particle clear of a box whose face is flush with the plane.
  const Expression level = has_box(sweep.lane.emitter()) ? true_level + sweep.margins.skin : true_level;
  const Expression start = dot(sweep.from, normal);
  const Expression approach = -dot(sweep.move, normal);
  const Expression in_front = start - true_level >= -sweep.margins.tolerance;
  const Expression fraction =
      sweep.share_if(sweep.closes(approach) & in_front, start - level, (start - level) / approach);
  return {fraction, fraction, level, {normal}};
}

Touch sphere_touch(const Sweep& sweep, const Point& centre, double radius) {
  const Point offset = sweep.from - centre;
  const Expression excess = dot(offset, offset) - radius * radius;
  const Expression height = excess * (0.5 / radius);  // near the surface
  const Expression inwards = -dot(offset, sweep.move);
  const Expression discriminant = inwards * inwards - dot(sweep.move, sweep.move) * excess;
  const Expression outside = height >= -sweep.margins.tolerance;
  // This form of the nearer root does not lose digits in a short move.
  const Expression fraction = sweep.share_if(sweep.closes(inwards * (1 / radius)) & outside & (discriminant >= 0),
                                             height, excess / (inwards + sqrt(max(discriminant, 0))));
  const Point reached = offset + sweep.move * fraction;
  const Point normal = reached * (1 / sqrt(dot(reached, reached)));
  return {fraction, fraction, dot(centre, normal) + radius, {normal}};
}

Touch box_touch(const Sweep& sweep, const Point& centre, const Vector& size) {
  const auto axes = each_axis([&](size_t axis) {
    Vector unit{};
    unit[axis] = 1;
    return fixture_direction(sweep.lane, unit);
  });
  const auto inner = [&](const Point& outer) { return each_axis([&](size_t axis) { return dot(outer, axes[axis]); }); };
  const Vector half = size * 0.5;
  const BoxEntry entry = box_entry(inner(sweep.from - centre), inner(sweep.move), half, sweep.margins);
  const Point normal = axes[0] * entry.normal[0] + axes[1] * entry.normal[1] + axes[2] * entry.normal[2];
  const Expression reach = dot(each_axis([&](size_t axis) { return abs(entry.normal[axis]); }), half);
  return {entry.fraction, entry.order, dot(centre, normal) + reach + sweep.margins.skin, {normal}};
}

}  // namespace

Touch earlier(const Touch& a, const Touch& b) {
  const Expression sooner = (b.found() & (b.order < a.order)) | !a.found();
  const auto pick = [&](const auto& of_a, const auto& of_b) { return select(sooner, of_b, of_a); };
  return {pick(a.fraction, b.fraction),
          pick(a.order, b.order),
          pick(a.level, b.level),
          {pick(a.surface.normal, b.surface.normal), pick(a.surface.velocity, b.surface.velocity),
           pick(a.surface.friction_rate, b.surface.friction_rate), pick(a.surface.pace, b.surface.pace)},
          pick(a.curvature, b.curvature),
          pick(a.bounce, b.bounce),
          pick(a.friction, b.friction)};
}

Touch touch(Lane& lane, const Collider& collider, const Flight& flight, const Point& velocity) {
  const Sweep sweep(lane, flight, velocity);
  const Point position = fixture_position(lane, collider.position);
  Touch met;
  switch (collider.type) {
    case Collider::Type::plane: met = plane_touch(sweep, position, fixture_direction(lane, collider.normal)); break;
    case Collider::Type::sphere: met = sphere_touch(sweep, position, collider.radius); break;
    case Collider::Type::box: met = box_touch(sweep, position, collider.size); break;
  }
  // A plane that slides along itself is the same plane, as the ground is under an effect that walks.
  const Point& normal = met.surface.normal;
  met.surface.velocity = collider.type == Collider::Type::plane ? normal * dot(velocity, normal) : velocity;
  const SlidingFriction sliding = sliding_friction(collider.friction);
  met.surface.friction_rate = lane.number(sliding.rate);
  met.surface.pace = lane.number(sliding.pace);
  met.curvature = lane.number(collider.type == Collider::Type::sphere ? 1 / collider.radius : 0);
  met.bounce = lane.number(collider.bounce);
  met.friction = lane.number(collider.friction);
  return met;
}

Point collider_velocity_at(Lane& lane, const Point& point) {
  const Point still = lane.numbers({});
  if (lane.emitter().space == Space::local) return still;
  const Frame before(lane, slot::previous_frame);
  const Frame after(lane, slot::frame);
  const Point travel = after.origin() + after.outwards(before.inwards(point - before.origin())) - point;
  return select(after.differs_from(before), travel * (1 / step_length(lane)), still);
}

}  // namespace polymote::kernels
