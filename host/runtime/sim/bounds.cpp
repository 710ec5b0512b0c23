#include "runtime/sim/bounds.hpp"

#include <cmath>

#include "runtime/sim/trails.hpp"

namespace polymote {
namespace {

/// The renderer leaves out a particle with a value that is not finite.
double largest(std::span<const float> values) {
  float most = 0;
  for (const float value : values) {
    if (std::isfinite(value)) most = std::max(most, std::abs(value));
  }
  return most;
}

/// Adds the centres, and gives how far from its centre a sprite can reach.
double add_sprites(BoundingBox& box, const ParticleBuffer& particles, const Look& look) {
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const float value : particles.floats(field::x + axis)) box.add(axis, value);
    for (const float value : particles.previous(field::x + axis)) box.add(axis, value);
  }
  for (size_t axis = 0; axis < 3 && look.align == Align::velocity; ++axis) {
    const std::span<const float> velocities = particles.floats(field::vx + axis);
    for (const std::span<const float> places :
         {particles.floats(field::x + axis), particles.previous(field::x + axis)}) {
      for (size_t row = 0; row < places.size(); ++row) {
        if (std::isfinite(velocities[row])) box.add(axis, places[row] - look.stretch * velocities[row]);
      }
    }
  }
  const double size = std::max(largest(particles.floats(field::size)), largest(particles.previous(field::size)));
  return size * look.size_over_life.peak() * std::hypot(1, largest(particles.floats(field::aspect))) / 2;
}

/// Adds the trails' points, and gives how far from its points a ribbon can reach.
double add_trails(BoundingBox& box, const Trails& trails, const Look& look) {
  float size = 0;
  for (size_t slice = 0; slice < trails.slice_count(); ++slice) {
    for (const Trails::Head& head : trails.heads(slice)) {
      if (std::isfinite(head.size)) size = std::max(size, head.size);
      trails.follow(slice, head, [&](const Trails::Position& point, double /*time*/) {
        box.add({point[0], point[1], point[2]});
        return true;
      });
    }
  }
  return size * look.size_over_life.peak() * look.trail.value().width / 2;
}

}  // namespace

BoundingBox bounds_of(const Instance& instance) {
  BoundingBox world;
  for (size_t i = 0; i < instance.emitter_count(); ++i) {
    const EmitterState state = instance.emitter(i);
    const Look& look = state.description.look;
    BoundingBox own;
    double margin = add_sprites(own, state.particles, look);
    if (state.trails != nullptr && !state.trails->empty())
      margin = std::max(margin, add_trails(own, *state.trails, look));
    if (own.empty()) continue;
    for (unsigned corner = 0; corner < 8; ++corner) {
      const Vector point = each_axis(
          [&](size_t axis) { return (corner >> axis & 1U) != 0 ? own.high[axis] + margin : own.low[axis] - margin; });
      world.add(state.previous_frame.to_outer(point));
      world.add(state.frame.to_outer(point));
    }
  }
  return world;
}

}  // namespace polymote
