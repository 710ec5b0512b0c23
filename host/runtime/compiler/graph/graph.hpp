// The host's own verified copies of the graphs that a plugin hands it.
#pragma once

#include <polymote/ext/draft/compile.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/compiler/graph/control_flow.hpp"

namespace polymote::compiler {

/// A plugin broke the rules of the compile extension.
struct MalformedGraph : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Graph {
  std::string name;
  std::string file;
  bool is_model = false;
  uint32_t parameter_count = 0;
  uint32_t slot_count = 0;
  std::vector<pm_instruction> instructions;
  std::vector<int32_t> operands;
  std::vector<pm_term> constants;
  ControlFlow flow;

  std::span<const int32_t> operands_of(const pm_instruction& instruction) const {
    return std::span(operands).subspan(instruction.first_operand, instruction.operand_count);
  }
};

inline bool is_comparison(uint32_t op) { return op >= PM_OP_SAME && op <= PM_OP_LESS_EQUAL; }
inline bool is_conversion(uint32_t op) { return op >= PM_OP_TO_FLOAT && op < PM_OP_END && op != PM_OP_COPYSIGN; }

/// Whether an operation takes this many operands.
bool takes(uint32_t op, size_t operand_count);

/// How many of an instruction's operands are slots or constants. The rest are targets.
inline size_t value_operand_count(const pm_instruction& instruction) {
  return instruction.op == PM_OP_JUMP ? 0 : instruction.op == PM_OP_BRANCH ? 1 : instruction.operand_count;
}

/// Whether the next instruction is never reached from this one, unless by a jump.
inline bool ends_block(uint32_t op) { return op <= PM_OP_UNSUPPORTED; }

class Graphs {
 public:
  /// The graph of this code, fetched and verified on first use; null if the plugin has none. Throws MalformedGraph.
  const Graph* get(const pm_compile& script, uint64_t code);

  /// A checked copy, whose string lasts as long as `strings` does. Equal strings share one pointer. Throws
  /// MalformedGraph.
  pm_term adopt(const pm_term& term);
  std::shared_ptr<const void> strings() const { return strings_; }

  /// Call it between compilations. It empties a large cache, since a script may make a new string or function every
  /// step.
  void trim();

 private:
  Graph copy(const pm_graph& graph);

  std::unordered_map<uint64_t, std::unique_ptr<Graph>> graphs_;
  std::shared_ptr<std::unordered_set<std::string>> strings_ = std::make_shared<std::unordered_set<std::string>>();
  size_t bytes_ = 0;  // roughly
};

}  // namespace polymote::compiler
