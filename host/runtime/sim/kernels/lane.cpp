#include "runtime/sim/kernels/lane.hpp"

#include "runtime/compiler/ir/schedule.hpp"
#include "runtime/script/environment.hpp"

namespace polymote::kernels {

using compiler::Id;
using compiler::no_id;
using compiler::Op;
using compiler::Type;

Point select(Expression test, const Point& yes, const Point& no) {
  return each_axis([&](size_t axis) { return select(test, yes[axis], no[axis]); });
}

Expression maths(Maths function, Expression x) {
  return x.with(x.code->emit(Op::maths, x.type(), x.id, no_id, static_cast<uint64_t>(function)));
}

Expression extent_of(const Point& point) { return abs(point[0]) + abs(point[1]) + abs(point[2]); }

Lane::Lane(const EmitterDescription& emitter, Phase phase, Type real, size_t input_count)
    : emitter_(emitter),
      phase_(phase),
      real_(real),
      written_(field::first_attribute + emitter.attributes.size(), no_id),
      input_count_(input_count) {}

Point Lane::numbers(const Vector& vector) {
  return each_axis([&](size_t axis) { return number(vector[axis]); });
}

Point Lane::rounded(const Point& point) const {
  return each_axis([&](size_t axis) { return rounded(point[axis]); });
}

Expression Lane::uniform(size_t slot, Type type) { return wrap(code_.leaf(Op::uniform, type, slot)); }

Point Lane::uniforms(size_t first_slot) {
  return each_axis([&](size_t axis) { return real(uniform(first_slot + axis)); });
}

Expression Lane::stored(size_t field) {
  return written_[field] != no_id ? wrap(written_[field]) : load(field, Type::f32);
}

Point Lane::triple(size_t first_field) {
  return each_axis([&](size_t axis) { return get(first_field + axis); });
}

void Lane::set(size_t first_field, const Point& value) {
  for (size_t axis = 0; axis < 3; ++axis) set(first_field + axis, value[axis]);
}

void Lane::restore(const Fields& earlier, Expression lanes) {
  for (size_t field = 0; field < written_.size(); ++field) {
    if (written_[field] == earlier[field]) continue;
    const Id before = earlier[field] != no_id ? earlier[field] : load(field, Type::f32).id;
    written_[field] = code_.select(lanes.id, before, written_[field]);
  }
}

Expression Lane::internal(size_t which) { return real(load(extra_column(which), Type::f32)); }

Point Lane::extras(size_t first) {
  return each_axis([&](size_t axis) { return internal(first + axis); });
}

Expression Lane::id() { return load(written_.size(), Type::i64); }

Expression Lane::birth() { return load(written_.size() + 1, Type::f64); }

Expression Lane::age() { return (phase_ == Phase::init ? number(0) : uniform(slot::end) - birth()).to(Type::f32); }

Expression Lane::progress() { return phase_ == Phase::init ? number(0) : real(age()) / get(field::lifetime); }

Expression Lane::expired() { return moves(phase_) ? stored(field::lifetime) <= age() : no_lanes(); }

Expression Lane::argument(size_t index) {
  if (phase_ == Phase::hit) return internal(internal::normal + index);
  if (phase_ == Phase::init) return real(birth());
  if (phase_ == Phase::update) return real(uniform(slot::dt));
  return real(select(birth() <= uniform(slot::start), uniform(slot::dt), uniform(slot::end) - birth()));
}

RandomKey<Expression> Lane::random_key() {
  return key_with({uniform(slot::random_low, Type::i32), uniform(slot::random_high, Type::i32)}, id());
}

Expression Lane::draw(size_t number) {
  const RandomKey<Expression> key = random_key();
  return polymote::draw(key, constant_like(key.low, static_cast<double>(number)), real_);
}

// What is not finite gives NaN when it is multiplied by 0.
Expression Lane::lost() { return !equals(stored(field::x) * 0 * stored(field::y) * stored(field::z), 0); }

bool Lane::moved() const {
  return written_[field::x] != no_id || written_[field::y] != no_id || written_[field::z] != no_id;
}

std::vector<Id> Lane::splice(const compiler::SpecialisedFunction& script, std::span<const Id> values) {
  input_count_ = script.guards.uniform_count;
  return compiler::splice(code_, script.code, values,
                          [&](uint64_t which, Type type) { return input(which).to(type).id; });
}

Expression Lane::input(uint64_t which) {
  if (which < written_.size()) return stored(which);
  if (which == random_low_input) return random_key().low;
  if (which == random_high_input) return random_key().high;
  if (which >= compiler::first_argument_input) return argument(which - compiler::first_argument_input - 1);
  switch (static_cast<Derived>(which - written_.size())) {
    case Derived::alive: return phase_ == Phase::death ? no_lanes() : all_lanes();
    case Derived::age: return age();
    case Derived::progress: return progress();
    case Derived::id: break;
  }
  return id();
}

void Lane::store(size_t column, Id value, Id lanes) {
  results_.push_back({Op::store, Type::none, {value, lanes, no_id}, column});
}

void Lane::commit(Expression lanes) {
  for (size_t field = 0; field < written_.size(); ++field) {
    if (written_[field] != no_id) store(field, written_[field], lanes.id);
  }
}

void Lane::store_extra(size_t which, Expression value) {
  store(extra_column(which), value.to(Type::f32).id, compiler::Builder::all_lanes);
}

void Lane::store_extras(size_t first, const Point& value) {
  for (size_t axis = 0; axis < 3; ++axis) store_extra(first + axis, value[axis]);
}

void Lane::store_spare(size_t column, Expression value, Id lanes) {
  store(extra_column(internal::count) + column, value.id, lanes);
}

void Lane::raise(uint8_t flags, Expression lanes) {
  results_.push_back({Op::flag, Type::none, {lanes.id, no_id, no_id}, flags});
}

compiler::Program Lane::finish() {
  for (const compiler::Instruction& result : results_) code_.emit(result);
  return compiler::finish(code_, input_count_);
}

Frame::Frame(Lane& lane, size_t first_slot)
    : origin_(lane.uniforms(first_slot)),
      axis_(lane.uniforms(first_slot + 3)),
      w_(lane.real(lane.uniform(first_slot + 6))) {}

Expression Frame::differs_from(const Frame& other) const {
  return extent_of(origin_ - other.origin_) + extent_of(axis_ - other.axis_) + abs(w_ - other.w_) > 0;
}

Frame Frame::towards(const Frame& to, Expression fraction) const {
  const Point axis = axis_ + (to.axis_ - axis_) * fraction;
  const Expression w = w_ + (to.w_ - w_) * fraction;
  const Expression scale = 1 / sqrt(dot(axis, axis) + w * w);
  return {origin_ + (to.origin_ - origin_) * fraction, axis * scale, w * scale};
}

Point fixture_direction(Lane& lane, const Vector& direction) {
  if (lane.emitter().space == Space::local) return lane.numbers(direction);
  return Frame(lane, slot::frame).outwards(lane.numbers(direction));
}

Point fixture_position(Lane& lane, const Vector& position) {
  if (lane.emitter().space == Space::local) return lane.numbers(position);
  return lane.uniforms(slot::frame) + fixture_direction(lane, position);
}

}  // namespace polymote::kernels
