#include "runtime/sim/particle_simulator.hpp"

#include <fmt/format.h>

#include <numeric>

#include "common/text/names.hpp"

namespace polymote {
namespace {

/// Calls `visit(row, event)` for the children that have rows, which are the first ones.
template <class Visit>
void for_each_child(std::span<const SpawnEvent> events, Rows rows, Visit visit) {
  size_t row = rows.begin;
  for (const SpawnEvent& event : events) {
    for (const size_t end = std::min(row + event.queued->count, rows.end); row < end; ++row) visit(row, event);
  }
}

}  // namespace

void ParticleSimulator::set_uniforms(RngStream stream) {
  const Slots slots = context.frame.slots(stream);
  uniforms_.assign(slots.begin(), slots.end());
}

Rows ParticleSimulator::add_rows(uint64_t births) {
  if (births > id_limit - totals.ids) {
    throw Error(context.compiled.description.where,
                fmt::format("this emitter has used all its {} ids; ask for fewer births", id_limit));
  }
  ParticleBuffer& particles = spawn_buffer();
  const Rows rows{particles.size(), particles.size() + std::min<uint64_t>(births, room())};
  auto* const ids = static_cast<int64_t*>(particles.at(particles.id_array(), rows.begin));
  std::iota(ids, ids + rows.size(), static_cast<int64_t>(totals.ids));
  totals.ids += births;
  totals.dropped += births - rows.size();
  particles.grow(rows.size());
  return rows;
}

void ParticleSimulator::spawn(Spawner& spawner) {
  const EmitterFrame& frame = context.frame;
  ParticleBuffer& particles = spawn_buffer();
  auto* const times = static_cast<double*>(particles.at(particles.birth_array(), particles.size()));
  const Rows rows = add_rows(spawner.take(frame.step(), {times, room()}));
  if (rows.empty()) return;
  set_start_values(rows);
  if (frame.needs_placing()) frame.fill_placing(uniforms_);
  initialise(rows, frame.slots(RngStream::init),
             frame.needs_placing() ? std::optional(Builtin::place_in_world) : std::nullopt);
  move(Phase::first_update, rows.begin);
}

void ParticleSimulator::spawn_children(std::span<const SpawnEvent> events) {
  const EmitterFrame& frame = context.frame;
  ParticleBuffer& particles = spawn_buffer();
  particles.use(internal::from, internal::time_left - internal::from);
  reserve(particles, context.capacity);
  uint64_t count = 0;
  for (const SpawnEvent& event : events) count += event.queued->count;
  const Rows rows = add_rows(count);
  std::fill_n(static_cast<double*>(particles.at(particles.birth_array(), rows.begin)), rows.size(), frame.step().end);
  set_start_values(rows);
  for_each_child(events, rows, [&](size_t row, const SpawnEvent& event) {
    for (size_t axis = 0; axis < 3; ++axis) {
      particles.internal(internal::from + axis)[row] = event.queued->position[axis];
      particles.internal(internal::from_velocity + axis)[row] = event.queued->velocity[axis];
    }
    for (size_t i = 0; i < event.inherited_fields.size(); ++i) {
      particles.float_array(event.inherited_fields[i].to)[row] = event.inherited[i];
    }
  });
  upload_inherited(events, rows);
  frame.fill_placing_for_children(uniforms_);
  initialise(rows, frame.slots_for_children(RngStream::init), Builtin::place_at_parent);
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

void ParticleSimulator::reserve(ParticleBuffer& particles, size_t rows) const {
  try {
    particles.reserve(rows);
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
