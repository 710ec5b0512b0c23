// The graph verifier: a graph is called malformed, or all its indices are good and its flow agrees with a plain search.
#include "runtime/compiler/graph/graph.hpp"

#include <algorithm>
#include <set>

#include "target.hpp"

namespace polymote::test {
namespace {

using compiler::ControlFlow;
using compiler::Graph;

/// A byte for each number: the counts of parameters, slots and constants; each constant's kind and value; and then each
/// instruction's operation, result, fallback, operand count and operands.
class Draft {
 public:
  explicit Draft(std::string_view input) : input_(input) {
    graph_.parameter_count = number();
    graph_.slot_count = number();
    for (int32_t count = number(); count > 0 && !input_.empty(); --count) add_constant();
    while (!input_.empty()) add_instruction();
    graph_.instruction_count = instructions_.size();
    graph_.operand_count = operands_.size();
    graph_.constant_count = constants_.size();
    graph_.instructions = instructions_.data();
    graph_.operands = operands_.data();
    graph_.constants = constants_.data();
  }

  pm_compile table() {
    const auto graph = [](void* self, uint64_t /*code*/) { return static_cast<const pm_graph*>(self); };
    return {.size = sizeof(pm_compile), .self = &graph_, .graph = graph};
  }

 private:
  int32_t number() {
    if (input_.empty()) return 0;
    const int32_t byte = static_cast<uint8_t>(input_.front());
    input_.remove_prefix(1);
    return byte == 127 ? INT32_MAX : byte == 128 ? PM_NONE : byte > 128 ? byte - 256 : byte;
  }

  void add_constant() {
    pm_term term{.kind = static_cast<uint32_t>(number())};
    term.as.integer = number();
    const bool is_text =
        term.kind == PM_TERM_STRING || term.kind == PM_TERM_HOST_FUNCTION || term.kind == PM_TERM_OPAQUE;
    if (is_text && term.as.integer != 0) term.as.string = "x";
    constants_.push_back(term);
  }

  void add_instruction() {
    pm_instruction instruction{static_cast<uint32_t>(number()), 1, number(), number()};
    const int32_t count = number();
    // A negative count stands for two operands at a wild place.
    instruction.first_operand = count < 0 ? static_cast<uint32_t>(count) : operands_.size();
    instruction.operand_count = count < 0 ? 2 : count;
    for (int32_t i = 0; i < count && !input_.empty(); ++i) operands_.push_back(number());
    instructions_.push_back(instruction);
  }

  std::string_view input_;
  pm_graph graph_{"update", "made.up"};
  std::vector<pm_instruction> instructions_;
  std::vector<int32_t> operands_;
  std::vector<pm_term> constants_;
};

std::span<const int32_t> values_of(const Graph& graph, const pm_instruction& instruction) {
  return graph.operands_of(instruction).first(compiler::value_operand_count(instruction));
}

std::vector<size_t> successors(const Graph& graph, size_t at) {
  const pm_instruction& instruction = graph.instructions[at];
  if (!compiler::ends_block(instruction.op)) return {at + 1};
  const auto targets = graph.operands_of(instruction).subspan(compiler::value_operand_count(instruction));
  return {targets.begin(), targets.end()};
}

void check_indices(const Graph& graph) {
  const auto is_value = [&](int64_t operand) {
    return operand >= -std::ssize(graph.constants) && operand < graph.slot_count;
  };
  for (size_t at = 0; at < graph.instructions.size(); ++at) {
    const pm_instruction& instruction = graph.instructions[at];
    insist(instruction.op < PM_OP_END, "an operation is known");
    insist(instruction.result == PM_NONE || (instruction.result >= 0 && is_value(instruction.result)), "a result fits");
    insist(instruction.fallback == PM_NONE || is_value(instruction.fallback), "a fallback exists");
    for (const int32_t operand : values_of(graph, instruction)) insist(is_value(operand), "an operand exists");
    for (const size_t next : successors(graph, at)) insist(next < graph.instructions.size(), "control stays inside");
  }
}

/// The slots that some path from this instruction reads before it writes them.
std::set<uint32_t> live_at(const Graph& graph, size_t start) {
  std::set<uint32_t> live;
  for (int32_t slot = 0; slot < static_cast<int32_t>(graph.slot_count); ++slot) {
    std::vector<bool> seen(graph.instructions.size());
    for (std::vector<size_t> work{start}; !work.empty();) {
      const size_t at = work.back();
      work.pop_back();
      if (seen[at]) continue;
      seen[at] = true;
      const pm_instruction& instruction = graph.instructions[at];
      const auto values = values_of(graph, instruction);
      if (instruction.fallback == slot || std::count(values.begin(), values.end(), slot) > 0) live.insert(slot);
      if (instruction.result == slot) continue;
      for (const size_t next : successors(graph, at)) work.push_back(next);
    }
  }
  return live;
}

void check_flow(const Graph& graph) {
  const ControlFlow& flow = graph.flow;
  insist(flow.blocks.at(0).first == 0, "the first block is the entry");
  for (uint32_t index = 0; index < flow.blocks.size(); ++index) {
    const ControlFlow::Block& block = flow.blocks[index];
    std::vector<size_t> starts;
    for (const uint32_t next : block.next) {
      starts.push_back(flow.blocks.at(next).first);
      insist(next > index || flow.in_loop(index, next), "an edge goes forward, or back to its loop's header");
      const ControlFlow::Block& to = flow.blocks[next];
      insist(flow.in_loop(index, to.loop == next ? to.outer_loop : to.loop), "a loop is entered at its header");
    }
    insist(starts == successors(graph, block.end - 1), "a block leads where its last instruction does");
  }
  // The search is slow, so each input tries one block.
  const ControlFlow::Block& block = flow.blocks[graph.operands.size() % flow.blocks.size()];
  insist(std::set(block.live.begin(), block.live.end()) == live_at(graph, block.first), "the live slots are right");
}

}  // namespace

bool fuzz(std::string_view input) {
  Draft draft(input);
  compiler::Graphs graphs;
  try {
    const Graph& graph = *graphs.get(draft.table(), 1);
    check_indices(graph);
    if (graph.flow.refusal == nullptr) check_flow(graph);
    return true;
  } catch (const compiler::MalformedGraph&) {
    return false;
  }
}

}  // namespace polymote::test
