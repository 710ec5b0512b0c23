#include "runtime/sim/kernels/kernel_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/script/environment.hpp"
#include "runtime/sim/events/call_sites.hpp"
#include "runtime/sim/kernels/birth.hpp"
#include "runtime/sim/kernels/contacts.hpp"
#include "runtime/sim/kernels/forces.hpp"

namespace polymote {

using compiler::Expression;
using compiler::Id;
using compiler::no_id;
using compiler::Program;
using compiler::SpecialisedFunction;
using compiler::Type;
using kernels::Lane;

namespace {

struct Outcome {
  Expression killed;
  Expression bailed;
};

/// Stores what the host needs to make the calls. `values` are the copies of CallSites::values.
void note_calls(Lane& lane, const CallSites& calls, std::span<const Id> values, Expression committed) {
  size_t column = temporary::count;
  const Id* value = values.data();
  for (size_t site = 0; site < calls.sites.size(); ++site) {
    const Expression lanes = lane.wrap(*value++) & committed;
    lane.store_spare(column++, select(lanes, lane.wrap(*value++), lane.number(0)).to(Type::f64));
    lane.raise(flag::called, lanes);
  }
  for (const CallSites::Note& note : calls.notes) {
    const Id written = *value++;
    lane.store_spare(column++, written != no_id ? lane.wrap(written).to(Type::f32) : lane.stored(note.field));
  }
}

void store_history(Lane& lane) {
  for (size_t i = 0; i < interpolated_fields.size(); ++i)
    lane.store_extra(internal::previous + i, lane.stored(interpolated_fields[i]));
}

Outcome run(Lane& lane, const SpecialisedFunction& script, const CallSites* calls, Expression expired,
            bool with_cause) {
  std::vector<Id> wanted = script.fields;
  wanted.push_back(script.bail);
  if (with_cause) wanted.push_back(script.cause);
  if (calls != nullptr) wanted.insert(wanted.end(), calls->values.begin(), calls->values.end());
  const std::vector<Id> results = lane.splice(script, wanted);
  const Expression bailed = lane.wrap(results[script.fields.size()]);
  if (with_cause) lane.store_spare(temporary::cause, lane.wrap(results[script.fields.size() + 1]), bailed.id);
  if (calls != nullptr) note_calls(lane, *calls, std::span(results).last(calls->values.size()), !(expired | bailed));

  const size_t floats = lane.fields().size();
  for (size_t field = 0; field < floats; ++field) {
    if (results[field] != no_id) lane.set(field, lane.wrap(results[field]));
  }
  const Id alive = results[floats + static_cast<size_t>(Derived::alive)];
  return {alive == no_id ? lane.no_lanes() : !lane.wrap(alive), bailed};
}

/// The forces, the move and its collisions.
void move(Lane& lane, const KernelBuilder& builder, const kernels::Point& from, const kernels::Point& earlier_velocity,
          Expression lanes) {
  if (builder.collides()) return move_among_surfaces(lane, builder, from, earlier_velocity, lanes);
  advance(lane, pull_on(lane), lane.argument(), builder.variant().integrate);
}

Program commit_all(Lane& lane) {
  lane.commit(lane.all_lanes());
  lane.raise(flag::lost, lane.lost());
  return lane.finish();
}

}  // namespace

KernelBuilder::KernelBuilder(const EmitterDescription& emitter, Variant variant, Precision precision,
                             compiler::Target target)
    : emitter_(emitter),
      variant_(variant),
      real_(precision == Precision::fast || target == compiler::Target::gpu ? Type::f32 : Type::f64),
      target_(target) {}

Program KernelBuilder::start_values() const {
  Lane lane(emitter_, Phase::init, Type::f64);
  set_start_values(lane);
  lane.commit(lane.all_lanes());
  return lane.finish();
}

Program KernelBuilder::place_in_world() const {
  Lane lane(emitter_, Phase::init, Type::f64, placing::count);
  kernels::place_in_world(lane);
  return commit_all(lane);
}

Program KernelBuilder::place_at_parent() const {
  Lane lane(emitter_, Phase::init, Type::f64, placing::count);
  kernels::place_at_parent(lane);
  return commit_all(lane);
}

Program KernelBuilder::save_previous() const {
  Lane lane(emitter_, Phase::init, real_);
  store_history(lane);
  return lane.finish();
}

Program KernelBuilder::wrap_angles() const {
  Lane lane(emitter_, Phase::update, Type::f64);
  const Expression may_turn =
      (abs(lane.stored(field::angle)) > wrapping::start_angle) | !equals(lane.stored(field::spin), 0);
  wrap_angle(lane, (lane.age() >= wrapping::age) & may_turn);
  lane.commit(lane.all_lanes());
  return lane.finish();
}

Program KernelBuilder::fused(Phase phase, const SpecialisedFunction* script, const CallSites* calls) const {
  Lane lane(emitter_, phase, real_);
  const kernels::Point from = lane.position();
  const kernels::Point earlier_velocity = lane.velocity();
  const Expression none = lane.no_lanes();
  const Expression expired = lane.expired();
  if (variant_.saves_previous && moves(phase)) store_history(lane);
  const auto [killed, bailed] =
      script != nullptr ? run(lane, *script, calls, expired, target_ == compiler::Target::gpu) : Outcome{none, none};
  // The host heeds `bailed` before `dead`, and `dead` before `lost`.
  lane.raise(flag::bailed, bailed & !expired);
  if (phase == Phase::death) return lane.finish();

  if (phase == Phase::init) finish_init(lane);
  if (moves(phase)) {
    const Lane::Fields unmoved = lane.fields();
    move(lane, *this, from, earlier_velocity, !(expired | killed | bailed));
    lane.restore(unmoved, killed);
  }
  lane.commit(!(expired | bailed));
  lane.raise(flag::dead, expired | killed);
  if (lane.moved()) lane.raise(flag::lost, lane.lost());
  return lane.finish();
}

Program KernelBuilder::before(Phase phase, bool with_ages) const {
  Lane lane(emitter_, phase, Type::f64);
  if (with_ages) {
    lane.store_spare(temporary::age, lane.age());
    lane.store_spare(temporary::progress, lane.progress());
  }
  for (size_t i = 0; i < arguments_by_row(phase); ++i) lane.store_spare(temporary::argument + i, lane.argument(i));
  if (moves(phase) && collides()) {
    lane.store_extras(internal::from, lane.position());
    lane.store_extras(internal::from_velocity, lane.velocity());
  }
  lane.raise(flag::dead, lane.expired());
  return lane.finish();
}

Program KernelBuilder::after(Phase phase) const {
  Lane lane(emitter_, phase, Type::f64);
  if (phase == Phase::init) finish_init(lane);
  if (moves(phase))
    move(lane, *this, lane.extras(internal::from), lane.extras(internal::from_velocity), lane.all_lanes());
  return commit_all(lane);
}

Program KernelBuilder::contact(ContactPass pass) const {
  Lane lane(emitter_, Phase::hit, real_, contact_slot::count);
  run_contact_pass(lane, variant_, pass);
  return commit_all(lane);
}

Program KernelBuilder::probe(Phase phase, const SpecialisedFunction& script, std::span<const Id> masks) const {
  Lane lane(emitter_, phase, real_);
  std::vector<Id> wanted(masks.begin(), masks.end());
  wanted.push_back(script.bail);
  const std::vector<Id> results = lane.splice(script, wanted);
  std::vector<Expression> lanes;
  for (size_t i = 0; i < masks.size(); ++i) {
    const Expression reached = lane.wrap(results[i]) & !lane.expired();
    lanes.push_back(masks[i] == script.bail ? reached : reached & !lane.wrap(results.back()));
  }
  for (size_t i = 0; i < lanes.size(); ++i) lane.raise(static_cast<uint8_t>(1U << i), lanes[i]);
  return lane.finish();
}

Program KernelBuilder::causes(Phase phase, const SpecialisedFunction& script) const {
  Lane lane(emitter_, phase, real_);
  const std::vector<Id> results = lane.splice(script, std::array{script.cause, script.bail});
  lane.store_spare(temporary::cause, lane.wrap(results[0]), results[1]);
  return lane.finish();
}

std::vector<std::string> KernelBuilder::column_names() const {
  std::vector<std::string> names(stored_fields.begin(), stored_fields.end());
  for (const Attribute& attribute : emitter_.attributes) names.push_back(attribute.name);
  names.insert(names.end(), {"id", "birth"});
  for (const uint8_t field : interpolated_fields) names.push_back("earlier." + names[field]);
  names.emplace_back("trail");
  names.insert(names.end(), {"from.x", "from.y", "from.z", "from.vx", "from.vy", "from.vz", "time_left"});
  const size_t first_internal = names.size() - internal::drift;
  for (size_t which = internal::drift; which < internal::count; ++which)
    names.push_back(fmt::format("contact.{}", which));
  std::ranges::copy(std::array{"nx", "ny", "nz"}, &names[first_internal + internal::normal]);
  return names;
}

std::vector<std::string> KernelBuilder::slot_names() {
  return {"start",
          "end",
          "dt",
          "origin.x",
          "origin.y",
          "origin.z",
          "travel.x",
          "travel.y",
          "travel.z",
          "random.low",
          "random.high",
          "frame.x",
          "frame.y",
          "frame.z",
          "turn.x",
          "turn.y",
          "turn.z",
          "turn.w",
          "earlier.frame.x",
          "earlier.frame.y",
          "earlier.frame.z",
          "earlier.turn.x",
          "earlier.turn.y",
          "earlier.turn.z",
          "earlier.turn.w"};
}

}  // namespace polymote
