#include "backends/x86/assumptions.hpp"

#include <algorithm>

namespace polymote::backends::x86 {
namespace {

using kernel::Id;
using kernel::Instruction;
using kernel::Op;

/// Beyond this, blends are a small share of the work, and not worth compiling a kernel twice to avoid.
constexpr size_t largest_kernel = 600;

class Solver {
 public:
  explicit Solver(const kernel::Kernel& kernel)
      : code_(kernel.code), assumed_{decltype(Assumptions::known)(code_.size()), std::vector<bool>(code_.size())} {
    // Rows out of range may be left holding anything, so they need not be told from the others.
    for (Id id = 0; id < code_.size(); ++id) {
      if (code_[id].op == Op::in_range) assumed_.known[id] = true;
      if (code_[id].op == Op::constant && code_[id].type == kernel::Type::mask) {
        assumed_.known[id] = code_[id].immediate != 0;
      }
    }
  }

  /// Assumes the least that makes a mask hold `value`. False if it cannot.
  bool require(Id id, bool value) {
    if (const std::optional<bool> known = assumed_.known[id]) return *known == value;
    assumed_.known[id] = value;
    const Op op = code_[id].op;
    const Id a = code_[id].in[0], b = code_[id].in[1];
    if (op == Op::bit_not) return require(a, !value);
    if (op == (value ? Op::bit_and : Op::bit_or)) return require(a, value) && require(b, value);
    if (op == Op::bit_and || op == Op::bit_or) {  // either operand is enough
      if (follows(a, value) || follows(b, value)) return true;
      if (follows(a, !value)) return require(b, value);
      if (follows(b, !value)) return require(a, value);
    }
    assumed_.checked[id] = true;
    return true;
  }

  Assumptions take() && { return std::move(assumed_); }

 private:
  bool follows(Id id, bool value, int depth = 0) const {
    constexpr int deepest = 6;
    if (assumed_.known[id] || depth == deepest) return assumed_.known[id] == value;
    const Op op = code_[id].op;
    const Id a = code_[id].in[0], b = code_[id].in[1];
    if (op == Op::bit_not) return follows(a, !value, depth + 1);
    if (op != Op::bit_and && op != Op::bit_or) return false;
    const bool needs_both = (op == Op::bit_and) == value;
    return follows(a, value, depth + 1) == needs_both ? follows(b, value, depth + 1) : !needs_both;
  }

  const std::vector<Instruction>& code_;
  Assumptions assumed_;
};

}  // namespace

std::optional<Assumptions> usual_case(const kernel::Kernel& kernel) {
  const std::vector<Instruction>& code = kernel.code;
  const bool loops = std::any_of(code.begin(), code.end(), [](const Instruction& i) { return i.op == Op::loop; });
  if (loops || code.size() > largest_kernel) return std::nullopt;

  Solver solver(kernel);
  for (const Instruction& instruction : code) {
    if (instruction.op == Op::store && !solver.require(instruction.in[1], true)) return std::nullopt;
  }
  for (const Instruction& instruction : code) {
    if (instruction.op == Op::flag && !solver.require(instruction.in[0], false)) return std::nullopt;
  }
  return std::move(solver).take();
}

}  // namespace polymote::backends::x86
