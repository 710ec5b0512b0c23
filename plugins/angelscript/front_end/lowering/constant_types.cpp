// Gives the raw bits of bytecode's constants the types that they are used as.
#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <utility>

#include "front_end/lowering/lowering.hpp"

namespace polymote::angelscript {
namespace {

/// Follows a value from slot to slot, along every path, until it is overwritten.
class UseFinder {
 public:
  explicit UseFinder(const pm_graph& graph) : graph_(graph) {}

  /// The operation that all uses of what the instruction moves have in common.
  std::optional<uint32_t> only_use(uint32_t move) && {
    visit(move + 1, graph_.instructions[move].result);
    while (!pending_.empty() && !mixed_) {
      const auto [at, slot] = pending_.back();
      pending_.pop_back();
      follow(at, slot);
    }
    return mixed_ ? std::nullopt : use_;
  }

 private:
  void visit(uint32_t at, Operand slot) {
    if (seen_.emplace(at, slot).second) pending_.emplace_back(at, slot);
  }

  void follow(uint32_t at, Operand slot) {
    for (;; ++at) {
      const pm_instruction& instruction = graph_.instructions[at];
      const std::span operands(graph_.operands + instruction.first_operand, instruction.operand_count);
      const size_t targets = instruction.op == PM_OP_JUMP ? 1 : instruction.op == PM_OP_BRANCH ? 2 : 0;
      if (std::ranges::count(operands.first(operands.size() - targets), slot) != 0) {
        if (instruction.op == PM_OP_MOVE) {
          visit(at + 1, instruction.result);
        } else {
          mixed_ = mixed_ || std::exchange(use_, instruction.op).value_or(instruction.op) != instruction.op;
        }
      }
      for (const Operand target : operands.last(targets)) visit(static_cast<uint32_t>(target), slot);
      const bool ends = targets != 0 || instruction.op == PM_OP_RETURN || instruction.op == PM_OP_UNSUPPORTED ||
                        instruction.op == PM_OP_FAIL;
      if (ends || instruction.result == slot) return;
    }
  }

  const pm_graph& graph_;
  std::set<std::pair<uint32_t, Operand>> seen_;
  std::vector<std::pair<uint32_t, Operand>> pending_;
  std::optional<uint32_t> use_;
  bool mixed_ = false;
};

pm_term converted(pm_term bits, uint32_t op) {
  switch (op) {
    case PM_OP_TRUTHY_NONZERO: return term::boolean(bits.as.integer != 0);
    case PM_OP_FLOAT32_FROM_BITS: return term::number(std::bit_cast<float>(static_cast<uint32_t>(bits.as.integer)));
    case PM_OP_FLOAT64_FROM_BITS: return term::number(std::bit_cast<double>(bits.as.integer));
    default: return bits;
  }
}

}  // namespace

std::vector<pm_term> with_typed_constants(const pm_graph& graph, std::span<const Operand> raw) {
  const auto index_of = [](Operand constant) { return static_cast<size_t>(-1 - constant); };
  std::vector<bool> is_raw(graph.constant_count);
  for (const Operand constant : raw) is_raw[index_of(constant)] = true;

  std::vector<pm_term> constants(graph.constants, graph.constants + graph.constant_count);
  for (uint32_t at = 0; at < graph.instruction_count; ++at) {
    const pm_instruction& instruction = graph.instructions[at];
    if (instruction.op != PM_OP_MOVE) continue;
    const Operand source = graph.operands[instruction.first_operand];
    if (source >= 0 || !is_raw[index_of(source)]) continue;
    pm_term& constant = constants[index_of(source)];
    if (const auto use = UseFinder(graph).only_use(at)) constant = converted(constant, *use);
  }
  return constants;
}

}  // namespace polymote::angelscript
