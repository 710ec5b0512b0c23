#include "runtime/sim/particle_simulator.hpp"

#include <fmt/format.h>

#include <numeric>

#include "common/text/names.hpp"

namespace polymote {
namespace {

/// Calls `adopt(row, brood)` for the children that have found room, which are the first ones.
template <class Adopt>
void for_each_child(std::span<const SpawnEvent> spawn_events, Rows rows, Adopt adopt) {
  size_t row = rows.begin;
  for (const SpawnEvent& spawn_event : spawn_events) {
    for (const size_t end = std::min(row + spawn_event.queued->count, rows.end); row < end; ++row)
      adopt(row, spawn_event);
  }
}

}  // namespace

Rows ParticleSimulator::number(uint64_t births, ParticleBuffer& columns, size_t room) {
  if (births > id_limit - totals.ids) {
    throw Error(context.compiled.description.where,
                fmt::format("this emitter has used all its {} ids; ask for fewer births", id_limit));
  }
  const Rows rows{columns.size(), columns.size() + std::min<uint64_t>(births, room)};
  auto* const ids = static_cast<int64_t*>(columns.at(columns.id_array(), rows.begin));
  std::iota(ids, ids + rows.size(), static_cast<int64_t>(totals.ids));
  totals.ids += births;
  totals.dropped += births - rows.size();
  columns.grow(rows.size());
  return rows;
}

Rows ParticleSimulator::admit(Spawner& births, ParticleBuffer& columns, size_t room) {
  auto* const times = static_cast<double*>(columns.at(columns.birth_array(), columns.size()));
  return number(births.take(context.frame.step(), {times, room}), columns, room);
}

Rows ParticleSimulator::admit(std::span<const SpawnEvent> spawn_events, ParticleBuffer& columns, size_t room) {
  columns.use(internal::from, internal::time_left - internal::from);
  reserve(columns, context.capacity);
  uint64_t count = 0;
  for (const SpawnEvent& spawn_event : spawn_events) count += spawn_event.queued->count;
  const Rows rows = number(count, columns, room);
  std::fill_n(static_cast<double*>(columns.at(columns.birth_array(), rows.begin)), rows.size(),
              context.frame.step().end);
  for_each_child(spawn_events, rows, [&](size_t row, const SpawnEvent& spawn_event) {
    for (size_t axis = 0; axis < 3; ++axis) {
      columns.internal(internal::from + axis)[row] = spawn_event.queued->position[axis];
      columns.internal(internal::from_velocity + axis)[row] = spawn_event.queued->velocity[axis];
    }
  });
  return rows;
}

void ParticleSimulator::inherit(std::span<const SpawnEvent> spawn_events, ParticleBuffer& columns, Rows rows) {
  for_each_child(spawn_events, rows, [&](size_t row, const SpawnEvent& spawn_event) {
    for (size_t i = 0; i < spawn_event.inherited_fields.size(); ++i) {
      columns.float_array(spawn_event.inherited_fields[i].to)[row] = spawn_event.inherited[i];
    }
  });
}

void ParticleSimulator::copy_rows(ParticleBuffer& to, const ParticleBuffer& from, const EmitterDescription& before,
                                  size_t count) const {
  const EmitterDescription& now = context.compiled.description;
  reserve(to, count);
  to.grow(count);
  const auto copy = [&](size_t array, std::span<const float> values) {
    std::copy_n(values.begin(), count, to.float_array(array));
  };
  for (size_t field = 0; field < field::first_attribute; ++field) copy(field, from.floats(field));
  for (size_t i = 0; i < now.attributes.size(); ++i) {
    if (const auto earlier = index_named(before.attributes, now.attributes[i].name)) {
      copy(field::first_attribute + i, from.floats(field::first_attribute + *earlier));
    } else {
      std::fill_n(to.float_array(field::first_attribute + i), count, static_cast<float>(now.attributes[i].value));
    }
  }
  std::copy_n(from.ids().begin(), count, static_cast<int64_t*>(to.at(to.id_array(), 0)));
  std::copy_n(from.births().begin(), count, static_cast<double*>(to.at(to.birth_array(), 0)));
  for (size_t i = 0; to.has(internal::previous) && i < interpolated_fields.size(); ++i) {
    copy(to.internal_array(internal::previous + i), from.previous(interpolated_fields[i]));
  }
}

void ParticleSimulator::reserve(ParticleBuffer& columns, size_t rows) const {
  try {
    columns.reserve(rows);
  } catch (const std::bad_alloc&) {
    throw Error(context.compiled.description.where,
                fmt::format("there is not enough memory for {} particles; lower the capacity", rows));
  }
}

void ParticleSimulator::warn_of_loss(int64_t id) const {
  const CompiledEmitter& compiled = context.compiled;
  compiled.report(
      {Severity::warning,
       compiled.description.where,
       fmt::format("the position of particle {} of '{}' stopped being finite, so it was removed, as any others "
                   "will be; look for a division by zero or a runaway force",
                   id, compiled.description.name),
       {}});
}

}  // namespace polymote
