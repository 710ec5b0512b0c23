// What a particle does at the surfaces that it meets in a step.
#pragma once

#include "particles/stages/lane.hpp"

namespace polymote::stages {

/// A straight move that may meet a surface.
struct Flight {
  Point from;
  Point earlier_velocity;  // at `from`
  Point move;
  Point velocity;  // at the end
  Expression time;
  Point support;  // as in Move
};

/// The move that has brought the lane to where it is.
Flight flight_from(Lane& lane, const Point& from, const Point& earlier_velocity, Expression time);

/// Whether it meets any of the emitter's colliders.
Expression meets_collider(Lane& lane, const Flight& flight);

/// Takes the lane through all its contacts with the emitter's colliders, of which there must be one. Gives the lanes
/// where any is hard enough for `on_hit`.
Expression bounce_through(Lane& lane, const Flight& flight, Expression lanes);

/// Takes it only as far as its next contact, which may be with an obstacle, and flags that. For the `first`, the
/// lane has made its move, and the extras say from where; otherwise it stands at the last contact.
void bounce_once(Lane& lane, bool first, bool obstacles);

}  // namespace polymote::stages
