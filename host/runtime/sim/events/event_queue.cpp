#include "runtime/sim/events/event_queue.hpp"

#include <fmt/format.h>
#include <polymote/draft/plugin_support.hpp>

#include <algorithm>
#include <cmath>

#include "common/text/names.hpp"
#include "runtime/sim/compile/compiled_emitter.hpp"
#include "runtime/sim/cpu/script_positions.hpp"
#include "runtime/sim/kernels/caller_frame.hpp"

namespace polymote {
namespace {

// These bound the memory that a loop of calls can take.
constexpr int64_t max_calls = 1'000'000;
constexpr int64_t max_calls_per_particle = 4;

/// A particle that has more children than this in a step gives several of them each place on its path.
constexpr uint64_t max_places = 256;
/// So that a birth which is due at the very end of a step comes in the next, however the numbers are rounded.
constexpr double birth_slack = 1e-4;

Vector normal_at(const ParticleBuffer& hits, size_t row) {
  return each_axis([&](size_t axis) -> double { return hits.internal(internal::normal + axis)[row]; });
}

double radius_of(const EmitterDescription& emitter, const InstanceState& instance) {
  return emitter.bindings.value(instance.params, BoundKey::collision_radius, emitter.collision_radius);
}

}  // namespace

EventQueue::EventQueue(const CompiledEmitter& compiled, const EmitterFrame& frame, InstanceState& instance,
                       const int64_t& capacity)
    : compiled_(compiled),
      sub_emitters_(compiled.sub_emitters),
      frame_(frame),
      instance_(instance),
      capacity_(capacity),
      pending_(instance.memory),
      taken_(instance.memory),
      killing_hits_(&instance.memory) {}

void EventQueue::set_caller(ParticleBuffer& particles, size_t first_row, Phase phase,
                            const ScriptPositions* positions) {
  positions_ = positions;
  particles_ = &particles;
  first_row_ = first_row;
  phase_ = phase;
}

const char* EventQueue::emit(size_t row, const char* emitter, double count) {
  const std::optional<size_t> target = sub_emitters_.find(emitter);
  if (!target) return refuse(sub_emitters_.why_missing(emitter));
  if (!(count >= 0 && count <= max_rate)) {
    return refuse(fmt::format("fx.emit needs a count from 0 to {}, not {}", max_rate,
                              std::isnan(count) ? std::abs(count) : count));
  }
  if (count == 0) return nullptr;
  Fields fields = fields_of(row);
  return add_emit(row, *target, count, fields);
}

const char* EventQueue::event(size_t row, const char* name, double value) {
  Fields fields = fields_of(row);
  return add_event(row, name, value, fields);
}

// A script reads a copy of the params, so the running callback does not see the change.
const char* EventQueue::set_param(const char* name, double value) {
  if (particles_ != nullptr) return "only setup, tick and on_stop may call fx.set_param; call it from one of those";
  const std::vector<Param>& params = compiled_.effect.params;
  const std::optional<size_t> index = index_named(params, name);
  if (!index) return refuse("this effect has " + none_named(params, name, "param"));
  if (!std::isfinite(value))
    return refuse(fmt::format("the param '{}' cannot be {}", name, std::isnan(value) ? std::abs(value) : value));
  if (instance_.given_params.empty()) instance_.given_params = instance_.params;
  instance_.params[*index] = std::clamp(value, params[*index].min, params[*index].max);
  return nullptr;
}

const char* EventQueue::jump(size_t row) {
  if (particles_ == nullptr) return "only a particle can call fx.jump; call it from update or on_hit";
  if (!moves(phase_) && phase_ != Phase::hit) return nullptr;
  particles_->flags()[first_row_ + row] |= flag::jumped;
  jumped_ = true;
  return nullptr;
}

CallerFrame<double> EventQueue::frame(size_t row) const {
  std::array<compiler::Bits, max_host_slots> slots;  // NOLINT(*-member-init): only those filled are read
  frame_.fill(slots.data(), slots_between(slot::frame, slot::velocity), stream_of(phase_));
  const auto read = [&](size_t index) { return std::bit_cast<double>(slots[index]); };
  if (particles_ == nullptr) {
    const auto [x, y, z, w] = instance_.to.rotation;
    return kernels::caller_frame(read, instance_.to.position, {x, y, z}, w);
  }
  if (phase_ != Phase::init) return kernels::frame_after_init(read, frame_.local());
  const Vector parent = each_axis([&](size_t axis) -> double {
    return frame_.child_axes() ? particles_->internal(internal::from + axis)[first_row_ + row] : 0;
  });
  return kernels::frame_in_init(read, particles_->births()[first_row_ + row], frame_.step().dt, parent);
}

const std::vector<DataEntry>& EventQueue::data_entries() const { return compiled_.effect.data; }

NeighbourCaller EventQueue::neighbour_caller(size_t row) const {
  if (particles_ == nullptr) return {};
  NeighbourCaller caller{hook_of(phase_), frame_.neighbours()};
  if (caller.view != nullptr)
    caller.list = std::bit_cast<uint32_t>(particles_->internal(internal::neighbour_list)[first_row_ + row]);
  return caller;
}

void EventQueue::add_recorded(const CallSites& calls, const CallStream& stream) {
  Fields fields;  // NOLINT(*-member-init): a site captures every field that its call reads
  const float* captured = stream.captured().data();
  for (const auto& [row, index, number] : stream.calls()) {
    const CallSites::Site& site = calls.sites[index];
    for (const size_t capture : site.captures) fields[calls.captures[capture].field] = *captured++;
    const char* const refusal =
        site.target ? add_emit(row, *site.target, number, fields) : add_event(row, site.name, number, fields);
    if (refusal != nullptr) throw Error(site.where, refusal);
  }
}

// For each entry of `children`, a row keeps how much of a birth it has still to earn before the next one is due.
void EventQueue::add_children(ParticleBuffer& particles, Rows rows) {
  set_caller(particles, 0, Phase::update);
  const TimeStep& step = frame_.step();
  const std::vector<ChildStream>& streams = compiled_.description.children;
  std::array<double, max_children> rates{};
  std::array<double, max_children> per_metre{};
  for (size_t index = 0; index < streams.size(); ++index) {
    const Bindings& bindings = compiled_.description.bindings;
    rates[index] = bindings.value(instance_.params, BoundKey::child_rate, streams[index].rate, index);
    per_metre[index] = bindings.value(instance_.params, BoundKey::child_per_metre, streams[index].per_metre, index);
  }

  const auto previous = each_axis([&](size_t axis) { return particles.previous(field::x + axis); });
  const Pose last_frame = frame_.local() ? frame_.frame_at(1) : Pose{frame_.origin()};
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const double birth = particles.births()[row];
    const double start = std::max(birth, step.start);
    const double end = std::min(birth + particles.column(field::lifetime)[row], step.end);
    const double seconds = std::max((std::isnan(end) ? step.end : end) - start, 0.0);
    const Pose first_frame = frame_.local() ? frame_.frame_at((start - step.start) / step.dt) : last_frame;
    const Vector from = first_frame.to_outer(each_axis([&](size_t axis) -> double { return previous[axis][row]; }));
    const Vector path =
        last_frame.to_outer(each_axis([&](size_t axis) -> double { return particles.floats(field::x + axis)[row]; })) -
        from;
    const double metres = length_of(path);
    if (!std::isfinite(metres)) continue;

    for (size_t index = 0; index < streams.size(); ++index) {
      float& wait = particles.internal(internal::child_wait + index)[row];
      const double earned = std::min(per_metre[index] * metres + rates[index] * seconds, max_rate);
      if (earned == 0) continue;
      const double first = wait;
      const double count = std::max(std::ceil(earned - first - birth_slack), 0.0);
      wait = static_cast<float>(first + count - earned);
      if (count == 0) continue;
      add_along(row, streams[index].target, static_cast<uint64_t>(count),
                {from, path, start, seconds, first / earned, 1 / earned});
    }
  }
}

void EventQueue::add_along(size_t row, size_t target, uint64_t count, const Stretch& stretch) {
  Fields fields = fields_of(row);
  QueuedEvent queued = prepared(row, {.target = static_cast<uint16_t>(target)}, fields);
  const uint64_t places = std::ssize(pending_.queue) < call_limit() / 2 ? std::min(count, max_places) : 1;
  for (uint64_t place = 0; place < places; ++place) {
    const uint64_t first = count * place / places;
    const double fraction = std::clamp(stretch.first + stretch.spacing * static_cast<double>(first), 0.0, 1.0);
    queued.number = static_cast<uint32_t>(pending_.queue.size());
    queued.count = static_cast<uint32_t>(count * (place + 1) / places - first);
    queued.position = stretch.from + stretch.path * fraction;
    queued.value = frame_.step().end - (stretch.start + stretch.seconds * fraction);
    pending_.queue.push_back(queued);
  }
  instance_.has_calls = true;
}

EventQueue::Fields EventQueue::fields_of(size_t row) const {
  Fields fields{};
  if (particles_ == nullptr) return fields;
  for (size_t i = 0; i < particles_->float_count(); ++i) fields[i] = particles_->column(i)[first_row_ + row];
  for (size_t axis = 0; positions_ != nullptr && axis < 3; ++axis)
    fields[field::x + axis] = positions_->to_store(axis, first_row_ + row);
  return fields;
}

const char* EventQueue::add_emit(size_t row, size_t target, double count, Fields& fields) {
  if (count >= 1)
    return add(row, {.count = static_cast<uint32_t>(count), .target = static_cast<uint16_t>(target)}, fields);
  if (!compiled_.warned_of_fraction) {
    fraction_target_ = std::min(fraction_target_.value_or(UINT16_MAX), static_cast<uint16_t>(target));
    instance_.has_calls = true;
  }
  return nullptr;
}

const char* EventQueue::add_event(size_t row, std::string_view name, double value, Fields& fields) {
  if (has_non_utf8(name)) return non_utf8_message;  // a plugin need not have checked
  const std::optional<size_t> number = instance_.log.number_of(name);
  if (number) return add(row, {.target = static_cast<uint16_t>(*number), .is_event = true, .value = value}, fields);
  return refuse(fmt::format("an effect may send events of {} names, each of up to {} bytes; keep numbers out of them",
                            max_event_names, max_event_name_bytes));
}

int64_t EventQueue::call_limit() const {
  return std::max(max_calls, max_calls_per_particle * std::clamp<int64_t>(capacity_, 0, max_capacity));
}

const char* EventQueue::add(size_t row, QueuedEvent queued, Fields& fields) {
  if (particles_ == nullptr && instance_.retired) return nullptr;
  const int64_t limit = call_limit();
  if (static_cast<int64_t>(pending_.queue.size()) >= limit) {
    return refuse(
        fmt::format("this emitter has called fx.emit and fx.event {} times in one step, which is its limit; ask for "
                    "more in each call",
                    limit));
  }
  pending_.queue.push_back(prepared(row, queued, fields));
  instance_.has_calls = true;
  return nullptr;
}

QueuedEvent EventQueue::prepared(size_t row, QueuedEvent queued, Fields& fields) {
  Vector position{fields[field::x], fields[field::y], fields[field::z]};
  Vector velocity{fields[field::vx], fields[field::vy], fields[field::vz]};
  const bool makes_children = particles_ != nullptr && !queued.is_event;
  if (makes_children && sub_emitters_.axes_source(queued.target) == AxesSource::surface) {
    // The parent's centre is its radius from the surface, and a mark's must be its own.
    const double gap =
        radius_of(compiled_.description, instance_) - radius_of(compiled_.effect.emitters[queued.target], instance_);
    if (const auto normal = gap != 0 ? normal_of(row) : std::nullopt) position = position - *normal * gap;
  }
  move_to_effect(row, position, velocity);
  for (size_t axis = 0; axis < 3; ++axis) {
    queued.position[axis] =
        std::abs(position[axis]) < far_distance ? static_cast<float>(position[axis]) : position[axis];
    queued.velocity[axis] = fields[field::vx + axis] = static_cast<float>(velocity[axis]);
  }

  queued.number = static_cast<uint32_t>(pending_.queue.size());
  queued.first_inherited = static_cast<uint32_t>(pending_.inherited.size());
  if (particles_ != nullptr) queued.caller = particles_->ids()[first_row_ + row];
  if (makes_children) {
    for (const InheritedField inherited : sub_emitters_.inherited_fields(queued.target))
      pending_.inherited.push_back(fields[inherited.from]);
    if (sub_emitters_.axes_source(queued.target) != AxesSource::none) add_axes(row, queued.target);
  }
  return queued;
}

void EventQueue::add_axes(size_t row, size_t target) {
  const AxesSource source = sub_emitters_.axes_source(target);
  AxesParent parent{.local = frame_.local()};
  if (source == AxesSource::surface) parent.normal = normal_of(row);
  for (size_t part = 0; source == AxesSource::parent && part < parent.axes.size(); ++part)
    parent.axes[part] = particles_->drawn(internal::axes + part)[first_row_ + row];
  const bool local = compiled_.effect.emitters[target].space == Space::local;
  for (const float part : axes_of_child(source, local, parent, instance_.to.rotation))
    pending_.inherited.push_back(part);
}

void EventQueue::note_killing_hit(const ParticleBuffer& hits, size_t row) {
  if (!sub_emitters_.has_marks()) return;
  killing_hits_.push_back({hits.ids()[row], normal_at(hits, row)});
  hits_in_order_ = false;
}

std::optional<Vector> EventQueue::normal_of(size_t row) {
  if (phase_ == Phase::hit) return normal_at(*particles_, first_row_ + row);
  if (phase_ != Phase::death) return std::nullopt;
  if (!std::exchange(hits_in_order_, true)) std::ranges::sort(killing_hits_, {}, &KillingHit::id);
  const int64_t id = particles_->ids()[first_row_ + row];
  const auto found = std::ranges::lower_bound(killing_hits_, id, {}, &KillingHit::id);
  return found != killing_hits_.end() && found->id == id ? std::optional(found->normal) : std::nullopt;
}

void EventQueue::move_to_effect(size_t row, Vector& position, Vector& velocity) const {
  if (particles_ == nullptr) {
    position = frame_.frame_at(1).position;
    velocity = frame_.velocity();
    return;
  }
  if (phase_ != Phase::init && !frame_.local()) {
    if (frame_.has_origin()) position = position + frame_.origin();
    return;
  }

  // `init` works in the emitter's frame at the time of birth.
  const TimeStep& step = frame_.step();
  const double time = phase_ == Phase::init ? particles_->births()[first_row_ + row] : step.end;
  if (phase_ == Phase::init && frame_.child_axes()) {
    if (const Quaternion& axes = *frame_.child_axes(); axes != no_rotation) {
      position = rotated(axes, position);
      velocity = rotated(axes, velocity);
    }
    for (size_t axis = 0; axis < 3; ++axis) {
      position[axis] += particles_->internal(internal::from + axis)[first_row_ + row];
    }
    if (frame_.has_origin()) position = position + frame_.origin();
    return;
  }
  const Pose frame = frame_.frame_at((time - step.start) / (step.end - step.start));
  position = frame.to_outer(position);
  velocity = rotated(frame.rotation, velocity);
  if (frame_.local()) velocity = velocity + frame_.velocity();
}

const char* EventQueue::refuse(std::string message) {
  refusal_ = std::move(message);
  return refusal_.c_str();
}

void EventQueue::migrate_from(const EventQueue& earlier) {
  drop();
  if (sub_emitters_ == earlier.sub_emitters_) pending_ = earlier.pending_;
  instance_.has_calls = true;
}

void EventQueue::shift(const Vector& travel) {
  for (QueuedEvent& queued : pending_.queue) queued.position = queued.position + travel;
}

void EventQueue::drop() {
  pending_.queue.clear();
  pending_.inherited.clear();
}

std::span<const QueuedEvent> EventQueue::take() {
  if (empty()) return {};
  pending_.queue.swap(taken_.queue);
  pending_.inherited.swap(taken_.inherited);
  drop();
  const auto in_order = [](const QueuedEvent& a, const QueuedEvent& b) {
    return a.caller < b.caller || (a.caller == b.caller && a.number < b.number);
  };
  std::sort(taken_.queue.begin(), taken_.queue.end(), in_order);
  return taken_.queue;
}

SpawnEvent EventQueue::spawn_event(const QueuedEvent& queued) const {
  if (queued.caller == QueuedEvent::from_emitter) return {.queued = &queued, .sender = &frame_};
  return {&queued, sub_emitters_.inherited_fields(queued.target), taken_.inherited.data() + queued.first_inherited,
          &frame_};
}

}  // namespace polymote
