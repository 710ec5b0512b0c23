#include "runtime/sim/kernels/forces.hpp"

#include <algorithm>
#include <numbers>

#include "runtime/script/noise.hpp"

namespace polymote::kernels {
namespace {

/// Gravity and wind keep their directions in the world, however a local emitter is turned.
IrVector from_world(LaneWriter& lane, const IrVector& direction) {
  if (lane.emitter().space == Space::world) return lane.real(direction);
  return IrPose(lane, slot::frame).inwards(lane.real(direction));
}

IrVector acceleration(LaneWriter& lane, size_t index) {
  const Attractor& attractor = lane.emitter().attractors[index];
  const Expression strength = lane.real(lane.setting(BoundKey::attractor_strength, attractor.strength, index));
  const IrVector position = lane.real(lane.setting(BoundKey::attractor_position, attractor.position, index));
  if (attractor.type == Attractor::Type::turbulence) {
    // The eddies belong to the air, so they do not move with the effect.
    const IrVector drift = position + lane.numbers(attractor.scroll) * lane.real(lane.uniform(slot::start));
    const IrVector point = (lane.position() - (drift - lane.uniforms(slot::air))) * (1 / attractor.scale);
    if (!lane.emitter().in_pixels) return curl(point) * strength;
    const auto [x, y] = planar_curl(point);
    return {x * strength, y * strength, lane.number(0)};
  }

  // The pull is along `offset`, whose length is the distance from the attractor. It is 0 at the attractor itself.
  IrVector inwards = position_in_space(lane, position) - lane.position();
  if (lane.emitter().in_pixels) inwards[2] = lane.number(0);
  const IrVector offset =
      attractor.type == Attractor::Type::point ? inwards : cross(inwards, direction_in_space(lane, attractor.axis));
  const Expression inverse_distance = 1 / sqrt(dot(offset, offset) + 1e-24);
  const Expression radius = lane.real(lane.setting(BoundKey::attractor_radius, attractor.radius, index));
  const Expression nearness = min(inverse_distance * radius, 1);
  Expression scale = inverse_distance * strength;
  for (int power = 0; power < attractor.falloff; ++power) scale = scale * nearness;
  return offset * scale;
}

}  // namespace

Decay::Decay(Expression rate, Expression time, compiler::Type exponential) {
  const Expression z = rate * time;
  // The quotients lose their digits as z nears 0, where the series is exact enough.
  const Expression is_small = z < 0.1;
  const Expression series = 0.5 - z * (1. / 6 - z * (1. / 24 - z * (1. / 120 - z * (1. / 720 - z * (1. / 5040)))));
  const Expression inverse = 1 / z;
  kept = compute(Maths::exp, (-z).to(exponential)).to(z.type());
  const Expression mean = select(is_small, 1 - z * series, (1 - kept) * inverse);
  reach = mean * time;
  drop = select(is_small, series, (1 - mean) * inverse) * time * time;
}

bool has_drag(const EmitterDescription& emitter) { return emitter.drag != 0 || emitter.bindings.has(BoundKey::drag); }

Expression drag_of(LaneWriter& lane) { return lane.setting(BoundKey::drag, std::min(lane.emitter().drag, max_drag)); }

IrVector pull_on(LaneWriter& lane) {
  const EmitterDescription& emitter = lane.emitter();
  IrVector pull = from_world(lane, lane.setting(BoundKey::gravity, emitter.gravity));
  for (size_t index = 0; index < emitter.attractors.size(); ++index) pull = pull + acceleration(lane, index);
  return has_drag(emitter) ? pull + from_world(lane, lane.setting(BoundKey::wind, emitter.wind) * drag_of(lane)) : pull;
}

void advance(LaneWriter& lane, const IrVector& pull, Expression dt, bool integrate) {
  const EmitterDescription& emitter = lane.emitter();
  const IrVector before = lane.velocity();
  IrVector move = before * dt;
  if (has_drag(emitter)) {
    const Decay decay(lane.real(drag_of(lane)), dt, dt.type());
    lane.set(field::vx, decay.velocity(before, pull));
    move = decay.move(before, pull);
  } else {
    const bool pulls_any_way = !emitter.attractors.empty() || lane.follows_param(BoundKey::gravity) ||
                               (emitter.space == Space::local && emitter.gravity != Vector{});
    for (size_t axis = 0; axis < 3; ++axis) {
      if (!pulls_any_way && emitter.gravity[axis] == 0) continue;
      const Expression after = before[axis] + pull[axis] * dt;
      lane.set(field::vx + axis, after);
      move[axis] = (before[axis] + after) / 2 * dt;
    }
  }
  if (!integrate) return;
  if (lane.changes_position()) lane.set(field::x, lane.position() + move);
  for (const auto [angle, rate] : turning_fields(emitter)) {
    if (lane.builder().fields().changing[angle]) lane.set(angle, lane.get(angle) + lane.get(rate) * dt);
  }
}

std::vector<TurningField> turning_fields(const EmitterDescription& emitter) {
  std::vector<TurningField> fields{{field::angle, field::spin}};
  for (size_t first = rotation_column(emitter), axis = 0; first != 0 && axis < 3; ++axis)
    fields.push_back({first + axis, first + 3 + axis});
  return fields;
}

void wrap_angle(LaneWriter& lane, size_t field, Expression lanes) {
  constexpr double turn = 2 * std::numbers::pi;
  const Expression angle = lane.get(field);
  lane.set(field, select(lanes, angle - floor(angle * (1 / turn) + 0.5) * turn, angle));
}

}  // namespace polymote::kernels
