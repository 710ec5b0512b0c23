#include "runtime/sim/kernels/flight.hpp"

namespace polymote::kernels {
namespace {

void add(ColumnMap& map, size_t first, IrVector& point) {
  for (size_t axis = 0; axis < 3; ++axis) map.emplace_back(first + axis, &point[axis]);
}

void add(ColumnMap& map, size_t first, Surface& surface) {
  add(map, first + surface_column::normal, surface.normal);
  add(map, first + surface_column::velocity, surface.velocity);
  map.emplace_back(first + surface_column::friction_rate, &surface.friction_rate);
  map.emplace_back(first + surface_column::pace, &surface.pace);
  map.emplace_back(first + surface_column::rests, &surface.rests);
  map.emplace_back(first + surface_column::ground, &surface.ground);
}

void load(LaneWriter& lane, const ColumnMap& map) {
  for (const auto& [column, number] : map) *number = lane.internal(column);
}

}  // namespace

bool is_kicked(const LaneWriter& lane, const StepConstants& constants) {
  return !lane.emitter().script.empty() || !constants.integrate;
}

bool has_friction(const LaneWriter& lane) {
  return lane.builder().variant().obstacles ||
         std::ranges::any_of(lane.emitter().colliders, [](const Collider& one) { return one.friction > 0; });
}

Expression step_length(LaneWriter& lane) { return lane.real(lane.dt()); }

Expression collision_radius(LaneWriter& lane) {
  return lane.setting(BoundKey::collision_radius, lane.emitter().collision_radius);
}

IrVector pull_with(LaneWriter& lane, const StepConstants& constants, Expression kick_use) {
  if (!is_kicked(lane, constants)) return constants.pull;
  return constants.pull +
         constants.kick * select(equals(kick_use, kick_use::as_force), 1 / step_length(lane), lane.number(0));
}

ColumnMap columns_of(Flight& flight) {
  ColumnMap map{{internal::time_left, &flight.time}, {internal::kick_use, &flight.kick_use}};
  add(map, internal::from, flight.from);
  add(map, internal::move, flight.move);
  add(map, internal::from_velocity, flight.velocity);
  add(map, internal::drift, flight.drift);
  add(map, internal::support, flight.support);
  return map;
}

ColumnMap columns_of(Rebound& rebound) {
  ColumnMap map{
      {internal::time_left, &rebound.time}, {internal::kick_use, &rebound.kick_use}, {internal::holds, &rebound.holds}};
  add(map, internal::drift, rebound.drift);
  add(map, internal::surface, rebound.surface);
  return map;
}

Flight load_flight(LaneWriter& lane) {
  Flight flight{.end_velocity = lane.velocity()};
  load(lane, columns_of(flight));
  return flight;
}

Rebound load_rebound(LaneWriter& lane) {
  Rebound rebound{.position = lane.position(), .velocity = lane.velocity()};
  load(lane, columns_of(rebound));
  return rebound;
}

}  // namespace polymote::kernels
