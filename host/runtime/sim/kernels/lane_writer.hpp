// Writes a kernel for one lane, which is one particle: its fields as IR, and what the kernel will store and flag.
#pragma once

#include <algorithm>
#include <vector>

#include "common/maths/functions.hpp"
#include "common/maths/vector.hpp"
#include "runtime/script/host_functions.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"
#include "runtime/sim/rows/column_layout.hpp"

namespace polymote::kernels {

using compiler::Expression;
using IrVector = Triple<Expression>;

IrVector select(Expression test, const IrVector& yes, const IrVector& no);

class LaneWriter {
 public:
  LaneWriter(const KernelBuilder& builder, Phase phase, compiler::Type real);
  LaneWriter(const LaneWriter&) = delete;
  LaneWriter& operator=(const LaneWriter&) = delete;

  const KernelBuilder& builder() const { return builder_; }
  const EmitterDescription& emitter() const { return emitter_; }
  Phase phase() const { return phase_; }
  bool has_collider(Collider::Type type) const { return emitter_.has_collider(type); }

  // Constants, and conversions to the type that the kernel computes in.
  Expression wrap(compiler::Id id) { return {&code_, id}; }
  Expression no_lanes() { return wrap(compiler::Builder::no_lanes); }
  Expression all_lanes() { return wrap(compiler::Builder::all_lanes); }
  Expression number(double value) { return wrap(code_.number(value, real_)); }
  IrVector numbers(const Vector& vector);
  /// For all that is written from here on.
  void compute_in(compiler::Type real) { real_ = real; }
  Expression real(Expression value) const { return value.to(real_); }
  IrVector real(const IrVector& vector) const;
  /// As it would be after a round trip through a column.
  Expression rounded(Expression value) const { return real(value.to(compiler::Type::f32)); }
  IrVector rounded(const IrVector& point) const;

  Expression uniform(size_t slot, compiler::Type type = compiler::Type::f64);
  IrVector uniforms(size_t first_slot);
  /// A number of the emitter, as a float64: a uniform if it follows a param, or else the constant `own`.
  Expression setting(BoundKey key, double own, size_t index = 0);
  /// `item` is the vector's place in a list.
  IrVector setting(BoundKey key, const Vector& own, size_t item = 0);
  bool follows_param(BoundKey key) const { return emitter_.bindings.has(key); }
  /// An entry of the effect's data, by its index.
  IrData data(size_t entry);
  /// The length of a step, as a float64.
  Expression dt() { return wrap(code_.number(builder_.dt(), compiler::Type::f64)); }

  /// False where the step would leave every position as it is, and its `previous` too.
  bool changes_position() const { return phase_ != Phase::update || builder_.moves_particles(); }

  // Fields. Setting one rounds it to float32, as storing it would. One that is not stored is a constant.
  Expression stored(size_t field);
  Expression get(size_t field) { return real(stored(field)); }
  void set(size_t field, Expression value);
  IrVector position() { return triple(field::x); }
  IrVector velocity() { return triple(field::vx); }
  void set(size_t first_field, const IrVector& value);

  /// The fields as they are now, for `restore` to put back in some lanes.
  using Fields = std::vector<compiler::Id>;
  const Fields& fields() const { return written_; }
  void restore(const Fields& earlier, Expression lanes);

  Expression internal(size_t which);
  IrVector internals(size_t first);

  Expression id();
  Expression birth();
  Expression age();
  Expression progress();
  Expression expired();
  /// The callback's arguments after `p`: `t`, `dt` or the normal.
  Expression argument(size_t index = 0);
  /// A random number from the launch's stream.
  Expression draw(size_t number);

  /// Whether the position has stopped being finite.
  Expression lost();
  bool moved() const;

  /// Copies the script's values into this kernel. It sees the fields as they are now.
  std::vector<compiler::Id> splice(const ScriptCode& script, std::span<const compiler::Id> values);
  /// What to store for a value that the spliced script gives to a field. Call it before the field is set.
  Expression from_script(size_t field, compiler::Id value);

  // Results, which take effect at the end of the kernel.
  void commit(Expression lanes);
  void store_internal(size_t which, Expression value, compiler::Id lanes = compiler::Builder::all_lanes);
  void store_internals(size_t first, const IrVector& value);
  void store_temporary(size_t column, Expression value, compiler::Id lanes = compiler::Builder::all_lanes);
  void raise(uint8_t flags, Expression lanes);

  compiler::Program finish();

 private:
  IrVector triple(size_t first_field);
  Expression load(size_t column, compiler::Type type) { return wrap(code_.leaf(compiler::Op::load, type, column)); }
  size_t internal_column(size_t which) const { return written_.size() + 2 + which; }
  void store(size_t column, compiler::Id value, compiler::Id lanes);
  RandomKey<Expression> random_key();
  CallerFrame<Expression> frame();
  Expression input(uint64_t which);
  Expression seen_by_script(size_t field);

  const KernelBuilder& builder_;
  const EmitterDescription& emitter_;
  Phase phase_;
  compiler::Type real_;
  compiler::Builder code_;
  Fields written_;
  std::vector<compiler::Instruction> results_;
  size_t input_count_ = host_slot_count(builder_.effect(), emitter_);
  PositionView positions_ = PositionView::stored;
};

/// A pose in the uniforms: three slots for its position, and four for its rotation.
class IrPose {
 public:
  IrPose(LaneWriter& lane, size_t first_slot);
  IrPose(const IrVector& origin, const IrVector& axis, Expression w) : origin_(origin), axis_(axis), w_(w) {}

  const IrVector& origin() const { return origin_; }
  Expression is_turned() const { return extent_of(axis_) > 0; }
  IrVector outwards(const IrVector& direction) const { return turned(axis_, w_, direction); }
  IrVector inwards(const IrVector& direction) const { return turned(axis_, -w_, direction); }

  Expression differs_from(const IrPose& other) const;
  /// As `between` in pose.hpp. The rotation of `to` must be in its `nearest_form`.
  IrPose towards(const IrPose& to, Expression fraction) const;

 private:
  IrVector origin_;
  IrVector axis_;
  Expression w_;
};

/// A place or a direction that the effect file gives for an attractor or a collider, in the particles' space.
IrVector position_in_space(LaneWriter& lane, const Vector& position);
IrVector position_in_space(LaneWriter& lane, const IrVector& position);
IrVector direction_in_space(LaneWriter& lane, const Vector& direction);

}  // namespace polymote::kernels
