#include "runtime/sim/kernels/kernel_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/script/environment.hpp"
#include "runtime/sim/events/call_sites.hpp"
#include "runtime/sim/kernels/contacts.hpp"
#include "runtime/sim/kernels/forces.hpp"
#include "runtime/sim/kernels/spawn.hpp"

namespace polymote {

using compiler::Expression;
using compiler::Id;
using compiler::no_id;
using compiler::Program;
using compiler::SpecialisedFunction;
using compiler::Type;
using kernels::LaneWriter;

namespace {

struct Outcome {
  Expression killed;
  Expression bailed;
  Expression jumped;
};

/// Stores what the host needs to make the calls. `values` are the copies of CallSites::values.
void record_calls(LaneWriter& lane, const CallSites& calls, std::span<const Id> values, Expression committed) {
  size_t column = temporary::count;
  const Id* value = values.data();
  for (size_t site = 0; site < calls.sites.size(); ++site) {
    const Expression lanes = lane.wrap(*value++) & committed;
    lane.store_temporary(column++, select(lanes, lane.wrap(*value++), lane.number(0)).to(Type::f64));
    lane.raise(flag::called, lanes);
  }
  for (const CallSites::Capture& capture : calls.captures) {
    const Id written = *value++;
    if (capture.field == CallSites::event_value) {
      lane.store_temporary(column++, lane.wrap(written).to(Type::f64));
      continue;
    }
    lane.store_temporary(column++,
                         written != no_id ? lane.from_script(capture.field, written) : lane.stored(capture.field));
  }
}

Outcome run(LaneWriter& lane, const ScriptCode& code, const CallSites* calls, Expression expired, bool with_cause) {
  const SpecialisedFunction& script = code.function;
  std::vector<Id> wanted = script.fields;
  wanted.insert(wanted.end(), {script.bail, script.marked});
  if (with_cause) wanted.push_back(script.cause);
  if (calls != nullptr) wanted.insert(wanted.end(), calls->values.begin(), calls->values.end());
  const std::vector<Id> results = lane.splice(code, wanted);
  const Expression bailed = lane.wrap(results[script.fields.size()]);
  if (with_cause) lane.store_temporary(temporary::cause, lane.wrap(results[script.fields.size() + 2]), bailed.id);
  if (calls != nullptr) record_calls(lane, *calls, std::span(results).last(calls->values.size()), !(expired | bailed));

  const size_t floats = lane.fields().size();
  for (size_t field = 0; field < floats; ++field) {
    if (results[field] != no_id) lane.set(field, lane.from_script(field, results[field]));
  }
  const Id alive = results[floats + static_cast<size_t>(Derived::alive)];
  return {alive == no_id ? lane.no_lanes() : !lane.wrap(alive), bailed,
          lane.wrap(results[script.fields.size() + 1]) & !(expired | bailed)};
}

/// The forces, the move and its collisions.
void move(LaneWriter& lane, const KernelBuilder& builder, const kernels::IrVector& from,
          const kernels::IrVector& earlier_velocity, Expression lanes) {
  if (builder.collides()) return move_with_collisions(lane, builder, from, earlier_velocity, lanes);
  advance(lane, pull_on(lane), lane.argument(), builder.variant().integrate);
}

void store_heading(LaneWriter& lane) {
  const kernels::IrVector velocity = each_axis([&](size_t axis) { return lane.stored(field::vx + axis); });
  if (lane.phase() == Phase::first_update) return lane.store_internals(internal::heading, velocity);
  const kernels::IrVector heading =
      each_axis([&](size_t axis) { return lane.internal(internal::heading + axis).to(Type::f32); });
  const Expression is_moving = extent_of(velocity) > max(extent_of(heading) * at_rest::fraction, at_rest::speed);
  lane.store_internals(internal::heading, kernels::select(is_moving, velocity, heading));
}

/// `first` is an index into `interpolated_fields`.
void store_previous(LaneWriter& lane, size_t first = 0) {
  for (size_t i = first; i < interpolated_fields.size(); ++i) {
    const size_t field = interpolated_fields[i];
    if (field <= field::z && !lane.changes_position()) continue;
    if (lane.builder().keeps_previous(field)) lane.store_internal(internal::previous + i, lane.stored(field));
  }
  for (size_t rotation = rotation_column(lane.emitter()), axis = 0; rotation != 0 && axis < 3; ++axis) {
    if (lane.builder().keeps_previous(rotation + axis))
      lane.store_internal(internal::previous_rotation + axis, lane.stored(rotation + axis));
  }
  if (lane.builder().keeps_heading()) store_heading(lane);
}

/// For a script that calls `fx.jump`: gives where the move starts, and stores that as the previous position.
/// ParticleBuffer::restart_path does the same after an interpreter.
kernels::IrVector restart_path(LaneWriter& lane, const kernels::IrVector& before, Expression jumped) {
  const kernels::IrVector from = kernels::select(jumped, lane.position(), before);
  if (lane.builder().keeps_previous(field::x)) lane.store_internals(internal::previous, from);
  if (lane.emitter().look.trail) lane.store_internal(internal::trail, lane.number(0), jumped.id);
  return from;
}

void shift_positions(LaneWriter& lane) {
  const kernels::IrVector travel = lane.uniforms(slot::travel);
  lane.set(field::x, lane.position() + travel);
  if (lane.builder().keeps_previous(field::x))
    lane.store_internals(internal::previous, lane.internals(internal::previous) + travel);
}

void wrap_old_angles(LaneWriter& lane) {
  for (const auto [angle, rate] : kernels::turning_fields(lane.emitter())) {
    const Expression may_turn = (abs(lane.stored(angle)) > wrapping::start_angle) | !equals(lane.stored(rate), 0);
    wrap_angle(lane, angle, (lane.age() >= wrapping::age) & may_turn);
  }
}

void prepare_callback(LaneWriter& lane, const KernelBuilder& builder, Phase phase) {
  for (size_t i = 0; i < arguments_by_row(phase); ++i) lane.store_temporary(temporary::argument + i, lane.argument(i));
  if (moves(phase)) store_previous(lane);
  if (moves(phase) && builder.collides()) {
    lane.store_internals(internal::from, lane.position());
    lane.store_internals(internal::from_velocity, lane.velocity());
  }
  lane.raise(flag::dead, lane.expired());
}

}  // namespace

KernelBuilder::KernelBuilder(const EffectDescription& effect, const EmitterDescription& emitter, Variant variant,
                             const FieldUse& fields, compiler::Target target)
    : effect_(effect),
      emitter_(emitter),
      variant_(variant),
      fields_(fields),
      dt_(1 / effect.steps_per_second),
      real_(effect.precision == Precision::fast || target == compiler::Target::gpu ? Type::f32 : Type::f64),
      target_(target) {
  // A shorter life would not repay the compiling of a second kernel.
  constexpr double long_life = 300;
  const double lifetime = start_constant(emitter, field::lifetime);
  if (!fields.stored[field::lifetime] && lifetime >= long_life) expiry_free_seconds_ = lifetime / 2;
}

Program KernelBuilder::builtin(Builtin which, Phase phase) const {
  const bool places = which == Builtin::place_in_world || which == Builtin::place_at_parent;
  const bool is_contact = which >= Builtin::contact_begin && which <= Builtin::contact_depart;
  if (which == Builtin::save_previous) phase = Phase::first_update;  // it is for newborns
  LaneWriter lane(*this, phase, is_contact ? real_ : Type::f64);
  switch (which) {
    case Builtin::start_values: set_start_values(lane); break;
    case Builtin::place_in_world: place_in_world(lane); break;
    case Builtin::place_at_parent: place_at_parent(lane); break;
    case Builtin::save_previous: store_previous(lane); break;
    case Builtin::wrap_angles: wrap_old_angles(lane); break;
    case Builtin::shift: shift_positions(lane); break;
    case Builtin::contact_begin:
    case Builtin::contact_arrive:
    case Builtin::contact_depart: write_contact_kernel(lane, variant_, which); break;
    case Builtin::no_callback: return fused(phase, nullptr);
    case Builtin::before_callback_with_ages:
      lane.store_temporary(temporary::age, lane.age());
      lane.store_temporary(temporary::progress, lane.progress());
      [[fallthrough]];
    case Builtin::before_callback: prepare_callback(lane, *this, phase); break;
    case Builtin::after_callback:
      if (phase == Phase::init) finish_init(lane);
      if (moves(phase))
        move(lane, *this, lane.internals(internal::from), lane.internals(internal::from_velocity), lane.all_lanes());
  }
  lane.commit(lane.all_lanes());
  if (places || is_contact || which == Builtin::after_callback) lane.raise(flag::lost, lane.lost());
  return lane.finish();
}

Program KernelBuilder::fused(Phase phase, const ScriptCode* script, const CallSites* calls) const {
  LaneWriter lane(*this, phase, real_);
  kernels::IrVector from = lane.position();
  const kernels::IrVector earlier_velocity = lane.velocity();
  const Expression none = lane.no_lanes();
  const Expression expired = script == nullptr || script->may_expire ? lane.expired() : none;
  const bool may_jump = script != nullptr && script->function.marked != compiler::Builder::no_lanes;
  if (moves(phase)) store_previous(lane, may_jump ? field::z + 1 : 0);
  const auto [killed, bailed, jumped] = script != nullptr
                                            ? run(lane, *script, calls, expired, target_ == compiler::Target::gpu)
                                            : Outcome{none, none, none};
  if (may_jump && moves(phase)) from = restart_path(lane, from, jumped);
  if (may_jump && phase == Phase::hit) lane.raise(flag::jumped, jumped);
  // The host tests `bailed` before `dead`, and `dead` before `lost`.
  lane.raise(flag::bailed, bailed & !expired);
  if (phase == Phase::death) return lane.finish();

  if (phase == Phase::init) finish_init(lane);
  if (moves(phase)) {
    const LaneWriter::Fields unmoved = lane.fields();
    move(lane, *this, from, earlier_velocity, !(expired | killed | bailed));
    lane.restore(unmoved, killed);
  }
  lane.commit(!(expired | bailed));
  lane.raise(flag::dead, expired | killed);
  if (lane.moved()) lane.raise(flag::lost, lane.lost());
  return lane.finish();
}

Program KernelBuilder::probe(Phase phase, const ScriptCode& script, std::span<const Id> masks) const {
  LaneWriter lane(*this, phase, real_);
  std::vector<Id> wanted(masks.begin(), masks.end());
  wanted.push_back(script.function.bail);
  const std::vector<Id> results = lane.splice(script, wanted);
  std::vector<Expression> lanes;
  for (size_t i = 0; i < masks.size(); ++i) {
    const Expression reached = lane.wrap(results[i]) & !lane.expired();
    lanes.push_back(masks[i] == script.function.bail ? reached : reached & !lane.wrap(results.back()));
  }
  for (size_t i = 0; i < lanes.size(); ++i) lane.raise(static_cast<uint8_t>(1U << i), lanes[i]);
  return lane.finish();
}

Program KernelBuilder::causes(Phase phase, const ScriptCode& script) const {
  LaneWriter lane(*this, phase, real_);
  const std::vector<Id> results = lane.splice(script, std::array{script.function.cause, script.function.bail});
  lane.store_temporary(temporary::cause, lane.wrap(results[0]), results[1]);
  return lane.finish();
}

std::vector<std::string> KernelBuilder::column_names() const {
  std::vector<std::string> names(stored_fields.begin(), stored_fields.end());
  for (const Attribute& attribute : emitter_.attributes) names.push_back(attribute.name);
  names.insert(names.end(), {"id", "birth"});
  for (const uint8_t field : interpolated_fields) names.push_back("earlier." + names[field]);
  names.insert(names.end(), {"earlier.rx", "earlier.ry", "earlier.rz", "heading.x", "heading.y", "heading.z"});
  names.insert(names.end(), {"axes.x", "axes.y", "axes.z", "axes.w", "trail"});
  for (size_t i = 0; i < max_children; ++i) names.push_back(fmt::format("child_wait.{}", i));
  names.emplace_back("neighbours");
  names.insert(names.end(), {"from.x", "from.y", "from.z", "from.vx", "from.vy", "from.vz", "time_left"});
  const size_t first_internal = names.size() - internal::drift;
  for (size_t which = internal::drift; which < internal::count; ++which)
    names.push_back(fmt::format("contact.{}", which));
  std::ranges::copy(std::array{"nx", "ny", "nz"}, &names[first_internal + internal::normal]);
  return names;
}

std::vector<std::string> KernelBuilder::slot_names() const {
  std::vector<std::string> names{"start", "end", "random.low", "random.high"};
  const auto add = [&](std::string_view name, std::string_view parts = "xyz") {
    for (const char part : parts) names.push_back(fmt::format("{}.{}", name, part));
  };
  const auto add_pose = [&](const std::string& prefix) {
    add(prefix + "frame");
    add(prefix + "turn", "xyzw");
  };
  add("offset");
  add("offset_travel");
  add_pose("");
  add_pose("earlier.");
  for (const char* name : {"origin", "air", "position", "travel"}) add(name);
  add_pose("placing.");
  add_pose("world.");
  add("world.scale", "xy");
  add("base");
  names.emplace_back("is_child");
  add("velocity");
  names.emplace_back("round");
  for (size_t i = 0; i < emitter_.bindings.all.size(); ++i) names.push_back(fmt::format("binding.{}", i));
  if (emitter_.neighbours) {
    names.emplace_back("neighbours");
    add("neighbour");
    names.insert(names.end(), {"neighbour.progress", "neighbour.id"});
    for (size_t i = 0; i < neighbour_slot::count - neighbour_slot::quads; ++i)
      names.push_back(fmt::format("neighbour.{}", i));
  }
  for (const DataEntry& entry : effect_.data) {
    for (size_t i = 0; i < data_slot::count; ++i) names.push_back(fmt::format("{}.{}", entry.name, i));
  }
  return names;
}

}  // namespace polymote
