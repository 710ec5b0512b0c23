// One particle while a kernel is being written: its fields as IR, and what the kernel will store and flag.
#pragma once

#include <vector>

#include "common/maths/functions.hpp"
#include "common/maths/vector.hpp"
#include "runtime/script/host_functions.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"
#include "runtime/sim/particle_buffer.hpp"

namespace polymote::kernels {

using compiler::Expression;
using Point = Triple<Expression>;

Point select(Expression test, const Point& yes, const Point& no);
Expression maths(Maths function, Expression x);
/// The sum of the coordinates' sizes.
Expression extent_of(const Point& point);

class Lane {
 public:
  Lane(const EmitterDescription& emitter, Phase phase, compiler::Type real, size_t input_count = slot::count);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  const EmitterDescription& emitter() const { return emitter_; }

  // Constants, and conversions to the type that the kernel computes in.
  Expression wrap(compiler::Id id) { return {&code_, id}; }
  Expression no_lanes() { return wrap(compiler::Builder::no_lanes); }
  Expression all_lanes() { return wrap(compiler::Builder::all_lanes); }
  Expression number(double value) { return wrap(code_.number(value, real_)); }
  Point numbers(const Vector& vector);
  Expression real(Expression value) const { return value.to(real_); }
  /// As it would be after a round trip through a column.
  Expression rounded(Expression value) const { return real(value.to(compiler::Type::f32)); }
  Point rounded(const Point& point) const;

  Expression uniform(size_t slot, compiler::Type type = compiler::Type::f64);
  Point uniforms(size_t first_slot);

  // Fields. Setting one rounds it, as the end of each stage does.
  Expression stored(size_t field);
  Expression get(size_t field) { return real(stored(field)); }
  void set(size_t field, Expression value) { written_[field] = value.to(compiler::Type::f32).id; }
  Point position() { return triple(field::x); }
  Point velocity() { return triple(field::vx); }
  void set(size_t first_field, const Point& value);

  /// The fields as they are now, for `restore` to put back in some lanes.
  using Fields = std::vector<compiler::Id>;
  const Fields& fields() const { return written_; }
  void restore(const Fields& earlier, Expression lanes);

  Expression internal(size_t which);
  Point extras(size_t first);

  Expression id();
  Expression birth();
  Expression age();
  Expression progress();
  Expression expired();
  /// The callback's arguments after `p`: `t`, `dt` or the normal.
  Expression argument(size_t index = 0);
  /// A number of the launch's random stream.
  Expression draw(size_t number);

  /// Whether the position has stopped being finite.
  Expression lost();
  bool moved() const;

  /// Copies the script's values into this kernel. It sees the fields as they are now.
  std::vector<compiler::Id> splice(const compiler::SpecialisedFunction& script, std::span<const compiler::Id> values);

  // Results, which take effect at the end of the kernel.
  void commit(Expression lanes);
  void store_extra(size_t which, Expression value);
  void store_extras(size_t first, const Point& value);
  void store_spare(size_t column, Expression value, compiler::Id lanes = compiler::Builder::all_lanes);
  void raise(uint8_t flags, Expression lanes);

  compiler::Program finish();

 private:
  Point triple(size_t first_field);
  Expression load(size_t column, compiler::Type type) { return wrap(code_.leaf(compiler::Op::load, type, column)); }
  size_t extra_column(size_t which) const { return written_.size() + 2 + which; }
  void store(size_t column, compiler::Id value, compiler::Id lanes);
  RandomKey<Expression> random_key();
  Expression input(uint64_t which);

  const EmitterDescription& emitter_;
  Phase phase_;
  compiler::Type real_;
  compiler::Builder code_;
  Fields written_;
  std::vector<compiler::Instruction> results_;
  size_t input_count_;
};

/// A pose in the uniforms: three slots for its position, and four for its rotation.
class Frame {
 public:
  Frame(Lane& lane, size_t first_slot);
  Frame(const Point& origin, const Point& axis, Expression w) : origin_(origin), axis_(axis), w_(w) {}

  const Point& origin() const { return origin_; }
  Expression is_turned() const { return extent_of(axis_) > 0; }
  Point outwards(const Point& direction) const { return turned(axis_, w_, direction); }
  Point inwards(const Point& direction) const { return turned(axis_, -w_, direction); }

  Expression differs_from(const Frame& other) const;
  /// As `between` in pose.hpp, where `to` has its rotation in the nearest form.
  Frame towards(const Frame& to, Expression fraction) const;

 private:
  Point origin_;
  Point axis_;
  Expression w_;
};

/// A place or a direction that the effect file gives for an attractor or a collider, in the particles' space.
Point fixture_position(Lane& lane, const Vector& position);
Point fixture_direction(Lane& lane, const Vector& direction);

}  // namespace polymote::kernels
