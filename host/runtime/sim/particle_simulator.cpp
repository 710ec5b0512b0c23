#include "runtime/sim/particle_simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "runtime/sim/data/bind_shape.hpp"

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

/// The rows get columns for their axes when the first of them is turned.
void set_axes(ParticleBuffer& particles, const RowLayouts& layouts, size_t row, const Axes& axes) {
  if (axes != unturned_axes) layouts.add_axes_to(particles);
  if (!particles.has(internal::axes)) return;
  for (size_t part = 0; part < axes.size(); ++part) particles.internal(internal::axes + part)[row] = axes[part];
}

}  // namespace

size_t ParticleSimulator::room() {
  const size_t capacity = context.capacity();
  return std::min<uint64_t>(capacity - std::min(capacity, spawn_buffer().size()), context.instance.births_allowed);
}

Rows ParticleSimulator::add_rows(uint64_t births) {
  if (is_empty(context.compiled.description.shape, context.instance.data)) births = 0;
  if (births > id_limit - totals.ids) {
    throw Error(context.compiled.description.where,
                fmt::format("this emitter has used all its {} ids; ask for fewer births", id_limit));
  }
  ParticleBuffer& particles = spawn_buffer();
  const Rows rows{particles.size(), particles.size() + std::min<uint64_t>(births, room())};
  // With room for whole groups of rows, kernels can overrun the newborns freely.
  reserve(particles, rows.end + -rows.size() % codegen::row_padding);
  std::iota(particles.id_array() + rows.begin, particles.id_array() + rows.end, static_cast<int64_t>(totals.ids));
  totals.ids += births;
  totals.dropped += births - rows.size();
  context.instance.births_allowed -= rows.size();
  particles.grow(rows.size());
  first_newborn_ = static_cast<uint32_t>(rows.begin);
  if (!rows.empty()) stage_ = Stage::init;
  return rows;
}

bool ParticleSimulator::spawn(Spawner& spawner, Launcher& launcher) {
  if (stage_ == Stage::none) {
    std::array<double, 256> few;  // NOLINT(*-member-init)
    std::pmr::monotonic_buffer_resource memory(few.data(), sizeof few, &context.compiled.rows);
    Spawner::Times times(&memory);
    const Rows rows = add_rows(spawner.take(context.frame.step(), room(), times));
    if (rows.empty()) return true;
    std::ranges::copy(times, spawn_buffer().birth_array() + rows.begin);
    if (context.compiled.description.has_axes()) turn_with_effect(rows);
    set_start_values(rows, launcher);
  }
  if (stage_ == Stage::init) {
    const auto placing = context.frame.needs_placing() ? std::optional(Builtin::place_in_world) : std::nullopt;
    if (!initialise(first_newborn_, placing, launcher)) return false;
    stage_ = Stage::first_update;
  }
  if (!move(Phase::first_update, first_newborn_, launcher)) return false;
  stage_ = Stage::none;
  return true;
}

bool ParticleSimulator::spawn_children(std::span<const SpawnEvent> events, Launcher& launcher) {
  if (stage_ == Stage::none) add_children(events, launcher);
  if (stage_ == Stage::init && !initialise(first_newborn_, Builtin::place_at_parent, launcher)) return false;
  stage_ = Stage::none;
  return true;
}

void ParticleSimulator::add_children(std::span<const SpawnEvent> events, Launcher& launcher) {
  ParticleBuffer& particles = spawn_buffer();
  context.builtin->layouts().add_parents_to(particles);
  uint64_t count = 0;
  for (const SpawnEvent& event : events) count += event.queued->count;
  const Rows rows = add_rows(count);
  if (rows.empty()) return;
  for_each_child(events, rows,
                 [&, births = particles.birth_array(), end = context.frame.step().end](
                     size_t row, const SpawnEvent& event) { births[row] = end - event.queued->value; });
  if (context.compiled.description.has_axes()) turn_children(events, rows);
  set_start_values(rows, launcher);
  const Vector origin = context.frame.origin();
  const auto from = each_axis([&](size_t axis) { return particles.internal(internal::from + axis); });
  const auto velocity = each_axis([&](size_t axis) { return particles.internal(internal::from_velocity + axis); });
  for_each_child(events, rows, [&](size_t row, const SpawnEvent& event) {
    for (size_t axis = 0; axis < 3; ++axis) {
      from[axis][row] = static_cast<float>(event.queued->position[axis] - origin[axis]);
      velocity[axis][row] = event.queued->velocity[axis];
    }
    for (size_t i = 0; i < event.inherited_fields.size(); ++i) {
      particles.float_array(event.inherited_fields[i].to)[row] = event.inherited[i];
    }
  });
  upload_inherited(events, rows);
}

void ParticleSimulator::turn_with_effect(Rows rows) {
  ParticleBuffer& particles = spawn_buffer();
  const auto turn_of = [&](const Pose& pose) {
    return context.frame.local() ? Pose{} : Pose{.rotation = pose.rotation};
  };
  const Pose from = turn_of(context.instance.from);
  const Pose to = turn_of(context.instance.to);
  if (from == Pose{} && to == Pose{} && !particles.has(internal::axes)) return;
  const TimeStep& step = context.frame.step();
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const Pose at_birth = between(from, to, (particles.births()[row] - step.start) / step.dt);
    set_axes(particles, context.builtin->layouts(), row, to_axes(at_birth.rotation));
  }
}

void ParticleSimulator::turn_children(std::span<const SpawnEvent> events, Rows rows) {
  ParticleBuffer& particles = spawn_buffer();
  const Axes of_effect = context.frame.local() ? unturned_axes : to_axes(context.instance.to.rotation);
  for_each_child(events, rows, [&](size_t row, const SpawnEvent& event) {
    Axes axes = of_effect;
    if (event.queued->caller != QueuedEvent::from_emitter)
      std::copy_n(event.inherited + event.inherited_fields.size(), axes.size(), axes.begin());
    set_axes(particles, context.builtin->layouts(), row, axes);
  });
}

void ParticleSimulator::copy_rows(ParticleBuffer& to, const ParticleBuffer& from, const EmitterDescription& before,
                                  size_t count) const {
  if (count == 0) return;
  const EmitterDescription& now = context.compiled.description;
  const ColumnLayout& layout = to.layout();
  reserve(to, count);
  to.grow(count);
  const auto copy = [&](size_t array, ColumnView values) {
    if (!layout.stores(array)) return;
    values.stride == 1 ? std::copy_n(values.data, count, to.float_array(array))
                       : std::fill_n(to.float_array(array), count, values[0]);
  };
  for (size_t field = 0; field < layout.float_count(); ++field) {
    const std::optional<size_t> earlier = matching_field(field, now, before);
    copy(field, earlier ? from.column(*earlier) : ColumnView{&layout.constant(field), 0});
  }
  std::copy_n(from.ids().begin(), count, to.id_array());
  std::copy_n(from.births().begin(), count, to.birth_array());
  constexpr float no_wait = 0;
  for (size_t which = internal::child_wait; which < internal::child_wait + now.children.size(); ++which) {
    copy(layout.internal_array(which),
         from.has(which) ? ColumnView{from.internal(which).data(), 1} : ColumnView{&no_wait, 0});
  }
  for (size_t which = 0; which < internal::trail; ++which) {
    if (!to.has(which)) continue;
    const bool is_new = which >= internal::previous_rotation && which < internal::heading && !before.first_rotation;
    copy(layout.internal_array(which),
         is_new ? to.column(layout.rotation() + which - internal::previous_rotation) : from.drawn(which));
  }
}

void ParticleSimulator::reserve(ParticleBuffer& particles, size_t rows) const {
  if (rows <= particles.room()) return;
  try {
    particles.reserve(rows, context.capacity() + codegen::row_padding);
  } catch (const std::bad_alloc&) {
    throw Error(context.compiled.description.where,
                fmt::format("there is not enough memory for {} particles; lower the capacity", rows));
  }
}

void ParticleSimulator::warn_of_loss(int64_t id) const {
  const CompiledEmitter& compiled = context.compiled;
  context.instance.held.push_back(
      {Severity::warning,
       compiled.description.where,
       fmt::format("the position of particle {} of '{}' stopped being finite, so it was removed, as any others "
                   "will be; look for a division by zero or a runaway force",
                   id, compiled.description.name),
       {}});
}

}  // namespace polymote
