#include "particles/stages.hpp"

#include "kernel/schedule.hpp"
#include "particles/columns.hpp"
#include "particles/environment.hpp"
#include "particles/host_functions.hpp"

namespace polymote {

using kernel::Builder;
using kernel::Expression;
using kernel::Id;
using kernel::no_id;
using kernel::Op;
using kernel::Program;
using kernel::Trace;
using kernel::Type;

/// One particle while a kernel is being written.
class Stages::Lane {
 public:
  Lane(const Stages& stages, Phase phase, Type real)
      : stages_(stages),
        phase_(phase),
        real_(real),
        written_(field::first_attribute + stages.emitter_.attributes.size(), no_id) {}

  Expression wrap(Id id) { return {&code_, id}; }
  Expression number(double value) { return wrap(code_.number(value, real_)); }

  Expression stored(size_t field) { return written_[field] != no_id ? wrap(written_[field]) : load(field, Type::f32); }
  Expression get(size_t field) { return stored(field).to(real_); }
  /// Rounds, as the end of each stage does.
  void set(size_t field, Expression value) { written_[field] = value.to(Type::f32).id; }

  Expression id() { return load(written_.size(), Type::i64); }
  Expression birth() { return load(written_.size() + 1, Type::f64); }

  Expression age() {
    if (phase_ == Phase::init) return number(0).to(Type::f32);
    return (uniform(slot::end) - birth()).to(Type::f32);
  }
  Expression progress() { return phase_ == Phase::init ? number(0) : age().to(real_) / get(field::lifetime); }
  Expression expired() { return phase_ == Phase::init ? wrap(Builder::no_lanes) : stored(field::lifetime) <= age(); }

  /// The callback's `t` or `dt`.
  Expression argument() {
    if (phase_ == Phase::init) return birth().to(real_);
    if (phase_ == Phase::update) return uniform(slot::dt).to(real_);
    return select(birth() <= uniform(slot::start), uniform(slot::dt), uniform(slot::end) - birth()).to(real_);
  }

  RandomKey<Expression> random_key() {
    return key_with({uniform(slot::random_low, Type::i32), uniform(slot::random_high, Type::i32)}, id());
  }

  /// Copies the script's values into this kernel.
  std::vector<Id> splice(const Trace& script, std::span<const Id> values) {
    input_count_ = script.survey.uniform_count;
    return kernel::splice(code_, script.code, values,
                          [&](uint64_t which, Type type) { return input(which).to(type).id; });
  }

  struct Outcome {
    Expression killed;
    Expression bailed;
  };

  Outcome run(const Trace& script) {
    std::vector<Id> wanted = script.fields;
    wanted.push_back(script.bail);
    const std::vector<Id> results = splice(script, wanted);
    for (size_t field = 0; field < written_.size(); ++field) {
      if (results[field] != no_id) set(field, wrap(results[field]));
    }
    const Id alive = results[written_.size() + static_cast<size_t>(Derived::alive)];
    return {alive == no_id ? wrap(Builder::no_lanes) : !wrap(alive), wrap(results.back())};
  }

  /// What follows the callback.
  void go_on() { phase_ == Phase::init ? place() : move(); }

  /// Whether the position has stopped being finite: times 0 it is then NaN.
  Expression lost() { return !equals(stored(field::x) * 0 * stored(field::y) * stored(field::z), 0); }
  bool moved() const {
    return written_[field::x] != no_id || written_[field::y] != no_id || written_[field::z] != no_id;
  }

  void commit(Expression lanes) {
    for (size_t field = 0; field < written_.size(); ++field) {
      if (written_[field] != no_id) code_.emit(Op::store, Type::none, written_[field], lanes.id, field);
    }
  }
  void store_spare(size_t column, Expression value, Id lanes = Builder::all_lanes) {
    code_.emit(Op::store, Type::none, value.id, lanes, written_.size() + 2 + extra::count + column);
  }
  void raise(uint8_t flags, Expression lanes) { code_.emit(Op::flag, Type::none, lanes.id, no_id, flags); }

  Program finish() const { return kernel::finish(code_, input_count_); }

 private:
  Expression load(size_t column, Type type) { return wrap(code_.leaf(Op::load, type, column)); }
  Expression uniform(size_t slot, Type type = Type::f64) { return wrap(code_.leaf(Op::uniform, type, slot)); }

  Expression input(uint64_t which) {
    if (which < written_.size()) return stored(which);
    if (which == random_low_input) return random_key().low;
    if (which == random_high_input) return random_key().high;
    if (which >= kernel::first_argument_input) return argument();
    switch (static_cast<Derived>(which - written_.size())) {
      case Derived::alive: return wrap(Builder::all_lanes);
      case Derived::age: return age();
      case Derived::progress: return progress();
      case Derived::id: break;
    }
    return id();
  }

  /// From the emitter's frame at the time of birth to the world's.
  void place() {
    const Expression share = (birth() - uniform(slot::start)) / uniform(slot::dt);
    for (size_t axis = 0; axis < 3; ++axis) {
      const Expression origin = uniform(slot::origin + axis) + uniform(slot::travel + axis) * share;
      set(field::x + axis, get(field::x + axis) + origin.to(real_));
    }
  }

  /// The mean of the old and new velocities makes a constant pull give an exact parabola.
  void move() {
    const Expression dt = argument();
    for (size_t axis = 0; axis < 3; ++axis) {
      Expression mean = get(field::vx + axis);
      if (const double gravity = stages_.emitter_.gravity.at(axis); gravity != 0) {
        const Expression pulled = mean + gravity * dt;
        set(field::vx + axis, pulled);
        mean = (mean + pulled) / 2;
      }
      if (stages_.integrate_) set(field::x + axis, get(field::x + axis) + mean * dt);
    }
    if (stages_.integrate_) set(field::angle, get(field::angle) + get(field::spin) * dt);
  }

  const Stages& stages_;
  Phase phase_;
  Type real_;
  Builder code_;
  std::vector<Id> written_;
  size_t input_count_ = slot::count;
};

Stages::Stages(const EmitterDescription& emitter, bool integrate, Precision precision)
    : emitter_(emitter), integrate_(integrate), real_(precision == Precision::fast ? Type::f32 : Type::f64) {}

Program Stages::start_values() const {
  Lane lane(*this, Phase::init, Type::f64);
  // A field's draw has the field's number, so giving one a range leaves the others' values alone.
  const auto start = [&](size_t field, Range range) {
    if (range.min == range.max) return lane.set(field, lane.number(range.min));
    const RandomKey<Expression> key = lane.random_key();
    const Expression share = draw(key, constant_like(key.low, static_cast<double>(field)), Type::f64);
    lane.set(field, range.min + (range.max - range.min) * share);
  };
  const auto start_at = [&](size_t field, double value) { start(field, {value, value}); };

  for (size_t axis = 0; axis < 3; ++axis) {
    const double reach = emitter_.velocity_spread.at(axis) / 2;
    start_at(field::x + axis, 0);
    start(field::vx + axis, {emitter_.velocity.at(axis) - reach, emitter_.velocity.at(axis) + reach});
  }
  for (size_t channel = 0; channel < 4; ++channel) start_at(field::r + channel, emitter_.color.at(channel));
  start(field::size, emitter_.size);
  start_at(field::aspect, 1);
  start(field::angle, emitter_.angle);
  start(field::spin, emitter_.spin);
  start_at(field::frame, 0);
  start(field::lifetime, emitter_.lifetime);
  for (size_t i = 0; i < emitter_.attributes.size(); ++i) {
    start_at(field::first_attribute + i, emitter_.attributes[i].value);
  }
  lane.commit(lane.wrap(Builder::all_lanes));
  return lane.finish();
}

Program Stages::fused(Phase phase, const Trace* script) const {
  Lane lane(*this, phase, real_);
  const Expression none = lane.wrap(Builder::no_lanes);
  const Expression expired = lane.expired();
  const auto [killed, bailed] = script != nullptr ? lane.run(*script) : Lane::Outcome{none, none};
  lane.go_on();
  const Expression lost = lane.moved() ? lane.lost() : none;

  // The host heeds `bailed` before `dead`, and `dead` before `lost`.
  const Expression replayed = bailed & !expired;
  const Expression dead = expired | killed;
  lane.commit(!(expired | bailed));
  lane.raise(flag::bailed, replayed);
  lane.raise(flag::dead, dead);
  lane.raise(flag::lost, lost);
  return lane.finish();
}

Program Stages::before(Phase phase, bool with_ages) const {
  Lane lane(*this, phase, Type::f64);
  const Expression expired = lane.expired();
  const Expression progress = lane.progress();
  const Expression argument = lane.argument();
  if (with_ages) {
    lane.store_spare(spare::age, lane.age());
    lane.store_spare(spare::progress, progress);
  }
  if (phase != Phase::update) lane.store_spare(spare::argument, argument);
  lane.raise(flag::dead, expired);
  return lane.finish();
}

Program Stages::after(Phase phase) const {
  Lane lane(*this, phase, Type::f64);
  lane.go_on();
  const Expression lost = lane.lost();
  lane.commit(lane.wrap(Builder::all_lanes));
  lane.raise(flag::lost, lost);
  return lane.finish();
}

Program Stages::probe(Phase phase, const Trace& script, std::span<const Id> masks) const {
  Lane lane(*this, phase, real_);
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

Program Stages::causes(Phase phase, const Trace& script) const {
  Lane lane(*this, phase, real_);
  const std::vector<Id> results = lane.splice(script, std::array{script.cause, script.bail});
  lane.store_spare(spare::cause, lane.wrap(results[0]), results[1]);
  return lane.finish();
}

std::vector<std::string> Stages::column_names() const {
  std::vector<std::string> names(stored_fields.begin(), stored_fields.end());
  for (const Attribute& attribute : emitter_.attributes) names.push_back(attribute.name);
  names.insert(names.end(), {"id", "birth"});
  return names;
}

std::vector<std::string> Stages::slot_names() {
  return {"start",    "end",      "dt",       "origin.x",   "origin.y",   "origin.z",
          "travel.x", "travel.y", "travel.z", "random.low", "random.high"};
}

}  // namespace polymote
