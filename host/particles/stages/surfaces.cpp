#include "particles/stages/surfaces.hpp"

#include "particles/obstacles.hpp"

namespace polymote::stages {
namespace {

constexpr double far = 1e30;

struct Sweep {
  Sweep(Lane& of, const Point& start, const Point& by, const Point& resting_on)
      : lane(of),
        from(start),
        move(by),
        support(resting_on),
        tolerance(contact_tolerance(abs(from[0]) + abs(from[1]) + abs(from[2]))),
        least_squared_approach(dot(move, move) * (least_slope * least_slope)) {}

  Expression closes(Expression approach) const {
    return (approach > 0) & (approach * approach > least_squared_approach);
  }
  Expression share_if(Expression found, Expression share) const {
    return select(found, max(share, 0), lane.number(Contact::none));
  }

  Lane& lane;
  Point from;
  Point move;
  Point support;
  Expression tolerance;
  Expression least_squared_approach;
};

Touch plane_touch(const Sweep& sweep, const Point& position, const Point& normal) {
  const Expression level = dot(position, normal);
  const Expression height = dot(sweep.from, normal) - level;
  const Expression approach = -dot(sweep.move, normal);
  return {sweep.share_if(sweep.closes(approach) & (height >= -sweep.tolerance), height / approach), normal, level};
}

Touch sphere_touch(const Sweep& sweep, const Point& centre, double radius) {
  const Point offset = sweep.from - centre;
  const Expression squared_distance = dot(offset, offset);
  const Expression excess = squared_distance - radius * radius;
  const Expression inwards = -dot(offset, sweep.move);
  const Expression discriminant = inwards * inwards - dot(sweep.move, sweep.move) * excess;
  const Expression outside = excess >= sweep.tolerance * (-2 * radius);
  // This form of the nearer root does not lose digits in a short move.
  const Expression share = sweep.share_if(sweep.closes(inwards * (1 / radius)) & outside & (discriminant >= 0),
                                          excess / (inwards + sqrt(max(discriminant, 0))));
  const Point reached = offset + sweep.move * share;
  const Point normal = reached * (1 / sqrt(dot(reached, reached)));
  return {share, normal, dot(centre, normal) + radius};
}

// The move is inside the box from the last time that it enters the space between two faces until the first that it
// leaves one.
Touch box_touch(const Sweep& sweep, const Point& centre, const Vector& size) {
  Lane& lane = sweep.lane;
  Expression entry = lane.number(-far);
  Expression exit = lane.number(far);
  Expression last_entry = entry;  // of the point above its support, which picks the face
  Expression height = entry;
  Expression half = lane.number(0);
  Point normal = lane.numbers({});
  for (size_t axis = 0; axis < 3; ++axis) {
    Vector unit{};
    unit[axis] = 1;
    const Point direction = fixture_direction(lane, unit);
    const Expression along = dot(sweep.move, direction);
    const Expression side = select(along < 0, lane.number(1), lane.number(-1));
    const Expression offset = dot(sweep.from - centre, direction) * side;
    const Expression gap = offset - size[axis] / 2;
    const Expression crosses = sweep.closes(abs(along));
    const Expression pace = 1 / abs(along);

    const Expression support = dot(sweep.support, direction) * side;
    const Expression behind = depth_behind_face(offset, support, size[axis] / 2, sweep.tolerance);
    const Expression ahead = depth_behind_face(-offset, -support, size[axis] / 2, sweep.tolerance);

    const Expression lifted_entry = (sweep.tolerance - behind) * pace;
    const Expression later = crosses & (lifted_entry > last_entry);
    last_entry = select(later, lifted_entry, last_entry);
    entry = select(later, gap * pace, entry);
    height = select(later, select(support < opposite, gap - 2 * sweep.tolerance, gap), height);
    half = select(later, lane.number(size[axis] / 2), half);
    normal = select(later, direction * side, normal);
    const Expression never = select((behind > 0) & (ahead > 0), lane.number(far), lane.number(-far));
    // The top is not raised for what leaves by it, or the start of a hop would catch on a floor's joints.
    const Expression way_out = axis == 1 ? select(along > 0, ahead - sweep.tolerance, ahead) : ahead;
    exit = min(exit, select(crosses, way_out * pace, never));
  }
  const Expression found = (entry <= exit) & (exit > 0) & (height >= -sweep.tolerance);
  return {sweep.share_if(found, entry), normal, dot(centre, normal) + half};
}

}  // namespace

Touch earlier(const Touch& a, const Touch& b) {
  const Expression sooner = (b.share < a.share) | !a.found();
  return {select(sooner, b.share, a.share), select(sooner, b.normal, a.normal), select(sooner, b.level, a.level),
          select(sooner, b.bounce, a.bounce), select(sooner, b.friction, a.friction)};
}

Touch touch(Lane& lane, const Collider& collider, const Point& from, const Point& move, const Point& support) {
  const Sweep sweep(lane, from, move, support);
  const Point position = fixture_position(lane, collider.position);
  Touch met;
  switch (collider.type) {
    case Collider::Type::plane: met = plane_touch(sweep, position, fixture_direction(lane, collider.normal)); break;
    case Collider::Type::sphere: met = sphere_touch(sweep, position, collider.radius); break;
    case Collider::Type::box: met = box_touch(sweep, position, collider.size); break;
  }
  met.bounce = lane.number(collider.bounce);
  met.friction = lane.number(collider.friction);
  return met;
}

}  // namespace polymote::stages
