// Builds IR, with constant folding, simplification and common subexpression elimination. No rewrite here changes a
// result's bits.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/compiler/ir/conditions.hpp"
#include "runtime/compiler/ir/interval.hpp"
#include "runtime/compiler/ir/ir.hpp"

namespace polymote::compiler {

class Builder {
 public:
  /// The two constant masks.
  static constexpr Id no_lanes = 0;
  static constexpr Id all_lanes = 1;

  /// Where a value is computed: once a launch, once a lane, or in each round of the loop with this Id.
  using Scope = Id;
  static constexpr Scope per_launch = no_id;
  static constexpr Scope per_lane = no_id - 1;

  Builder();

  /// Any instruction. It may give an earlier or a simpler value instead.
  Id emit(Instruction instruction);
  Id emit(Op op, Type type, Id a = no_id, Id b = no_id, uint64_t immediate = 0) {
    return emit({op, type, {a, b, no_id}, immediate});
  }
  /// An operation whose result has its first operand's type.
  Id apply(Op op, Id a, Id b = no_id) { return emit(op, type(a), a, b); }
  Id compare(Op op, Id a, Id b) { return emit(op, Type::mask, a, b); }
  Id select(Id mask, Id yes, Id no) { return emit({Op::select, type(yes), {mask, yes, no}}); }
  Id convert(Id value, Type to) { return type(value) == to ? value : emit(Op::convert, to, value); }
  Id leaf(Op op, Type type, uint64_t immediate) { return emit(op, type, no_id, no_id, immediate); }

  Id constant(Type type, Bits bits) { return leaf(Op::constant, type, bits); }
  Id integer(int64_t value) { return constant(Type::i64, static_cast<Bits>(value)); }
  Id number(double value, Type type = Type::f64);

  Id both(Id a, Id b) { return apply(Op::bit_and, a, b); }
  Id either(Id a, Id b) { return apply(Op::bit_or, a, b); }
  Id inverse(Id a) { return apply(Op::bit_not, a); }
  Id without(Id a, Id b) { return both(a, inverse(b)); }
  /// `either`, for a long run of unrelated masks, whose logic is not worth tracking.
  Id accumulate(Id a, Id b);

  /// Facts about masks. False means "not known".
  bool implies(Id a, Id b);
  bool disjoint(Id a, Id b);
  /// A cheap mask that holds on the lanes of `a` and not on those of `b`, which are disjoint.
  Id separator(Id a, Id b);
  /// The value, simplified for use only in the lanes of `mask`.
  Id given(Id mask, Id value);

  /// An i64 as an f64, without leaving floats where it came from them.
  Id to_float(Id integer);

  const Instruction& operator[](Id id) const { return nodes_[id].instruction; }
  Type type(Id id) const { return nodes_[id].instruction.type; }
  Scope scope(Id id) const { return nodes_[id].scope; }
  std::optional<Bits> constant_bits(Id id) const;
  std::optional<double> constant_number(Id id) const;
  Interval interval(Id id) const { return nodes_[id].interval; }
  /// Promises that an i64 is in this interval, in every lane whose result matters.
  Id assume(Id id, Interval known);

  size_t size() const { return nodes_.size(); }
  /// A measure of the time spent so far, also on what has been truncated since.
  size_t work() const { return conditions_.work() + work_; }
  /// Forgets all but the first `size` instructions, and the loops that the others opened.
  void truncate(size_t size);

 private:
  /// What is known of a float in the lanes where it is not NaN.
  enum class Sign : uint8_t { unknown, not_negative, positive };

  struct Node {
    Instruction instruction;
    Scope scope = per_lane;  // for `loop` and `repeat`, the scope that holds the loop
    Interval interval;
    Conditions::Ref condition = Conditions::never;
    Sign sign = Sign::unknown;
    bool from_float = false;  // an i64 whose f64 form needs no conversion in the lanes
    Id as_float = no_id;
  };
  struct Hash {
    size_t operator()(const Instruction& instruction) const;
  };

  Id append(const Instruction& instruction, std::optional<Conditions::Ref> condition = std::nullopt);
  Scope scope_for(const Instruction& instruction) const;
  void describe_integer(Node& node) const;
  Sign sign_of(const Instruction& instruction) const;
  std::optional<Conditions::Ref> condition_for(const Instruction& instruction);
  Instruction as_difference(const Instruction& either, Conditions::Ref condition);

  // In simplify.cpp. Each gives no_id if it has nothing better.
  Id simplify(const Instruction& instruction);
  Id fold(const Instruction& instruction);
  Id simplify_select(Id mask, Id yes, Id no);
  Id simplify_conversion(const Instruction& instruction);
  Id simplify_float(const Instruction& instruction);
  Id simplify_integer(const Instruction& instruction);
  Id simplify_comparison(const Instruction& instruction);

  std::vector<Node> nodes_;
  std::unordered_map<Instruction, Id, Hash> shared_;
  Conditions conditions_;
  std::unordered_map<Conditions::Ref, Id> masks_;
  std::vector<Id> open_loops_;
  size_t work_ = 0;
};

}  // namespace polymote::compiler
