#include "runtime/compiler/graph/graph.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace polymote::compiler {
namespace {

constexpr size_t max_bytes = size_t{1} << 20U;
constexpr size_t bytes_per_instruction = 64;  // with its operands, constants and its part of the control flow

constexpr uint32_t max_items = 1U << 22U;  // of any one kind in a graph

void require(bool holds, std::string_view otherwise) {
  if (!holds) throw MalformedGraph(std::string(otherwise));
}

bool is_callable(int64_t op) {
  const bool needs_frame = op == PM_OP_ARGUMENTS || op == PM_OP_NAMED || op == PM_OP_CAPTURES;
  return op >= PM_OP_FAIL && op < PM_OP_END && !needs_frame;
}

void verify(const Graph& graph, const pm_instruction& instruction) {
  const auto is_slot = [&](int32_t operand) {
    return operand >= 0 && static_cast<uint32_t>(operand) < graph.slot_count;
  };
  const auto is_value = [&](int32_t operand) {
    return is_slot(operand) || (operand < 0 && static_cast<size_t>(-1 - operand) < graph.constants.size());
  };
  require(instruction.op < PM_OP_END, "an unknown operation");
  require(takes(instruction.op, instruction.operand_count), "the wrong number of operands");
  require(uint64_t{instruction.first_operand} + instruction.operand_count <= graph.operands.size(),
          "operands past the end of their array");
  require(instruction.result == PM_NONE || is_slot(instruction.result), "a result that is no slot");
  require(instruction.fallback == PM_NONE || is_value(instruction.fallback), "a fallback that is no slot or constant");

  const std::span<const int32_t> operands = graph.operands_of(instruction);
  const size_t values = value_operand_count(instruction);
  for (const int32_t operand : operands.first(values))
    require(is_value(operand), "an operand that is no slot or constant");
  for (const int32_t target : operands.subspan(values)) {
    require(target >= 0 && static_cast<size_t>(target) < graph.instructions.size(), "a jump out of the graph");
  }
}

}  // namespace

bool takes(uint32_t op, size_t operand_count) {
  switch (op) {
    case PM_OP_PACK: return true;
    case PM_OP_CALL: return operand_count >= 1;
    case PM_OP_CALL_NAMED: return operand_count >= 2;
    case PM_OP_FAIL:
    case PM_OP_ARGUMENTS:
    case PM_OP_NAMED:
    case PM_OP_CAPTURES:
    case PM_OP_NEW: return operand_count == 0;
    case PM_OP_JUMP:
    case PM_OP_RETURN:
    case PM_OP_UNSUPPORTED:
    case PM_OP_BAIL_IF:
    case PM_OP_FAULT_IF:
    case PM_OP_MOVE:
    case PM_OP_COUNT:
    case PM_OP_KEYS:
    case PM_OP_NOT:
    case PM_OP_TRUTHY_PRESENT:
    case PM_OP_TRUTHY_NONZERO:
    case PM_OP_NEG_WRAP:
    case PM_OP_ABS_WRAP:
    case PM_OP_NEG_EXACT:
    case PM_OP_ABS_EXACT:
    case PM_OP_BIT_NOT: return operand_count == 1;
    case PM_OP_BRANCH:
    case PM_OP_SELECT:
    case PM_OP_SET:
    case PM_OP_SET_RAW: return operand_count == 3;
    default: return operand_count == (is_conversion(op) ? 1U : 2U);
  }
}

pm_term Graphs::adopt(const pm_term& term) {
  pm_term copy = term;
  require(term.kind < PM_TERM_PACK, "a term of an unknown kind");
  require(term.kind != PM_TERM_OBJECT || term.as.handle != 0, "an object with no handle");
  require(term.kind != PM_TERM_OPERATION || is_callable(term.as.integer), "an operation that cannot be called");
  if (term.kind == PM_TERM_STRING || term.kind == PM_TERM_HOST_FUNCTION || term.kind == PM_TERM_OPAQUE) {
    require(term.as.string != nullptr, "a null string");
    const auto [kept, added] = strings_->emplace(term.as.string);
    if (added) bytes_ += 2 * sizeof(std::string) + kept->size();
    copy.as.string = kept->c_str();
  }
  return copy;
}

Graph Graphs::copy(const pm_graph& graph) {
  require(graph.name != nullptr && graph.file != nullptr, "a graph with no name or file");
  require(std::max({graph.slot_count, graph.instruction_count, graph.operand_count, graph.constant_count}) <= max_items,
          "a graph that is too large");
  require(graph.parameter_count <= graph.slot_count, "more parameters than slots");
  require(graph.instruction_count > 0 && graph.instructions != nullptr, "a graph with no instructions");
  require((graph.operands != nullptr || graph.operand_count == 0) &&
              (graph.constants != nullptr || graph.constant_count == 0),
          "a null array");

  Graph copied{graph.name,
               graph.file,
               (graph.flags & PM_GRAPH_MODEL) != 0,
               graph.parameter_count,
               graph.slot_count,
               {graph.instructions, graph.instructions + graph.instruction_count},
               {graph.operands, graph.operands + graph.operand_count}};
  for (const pm_term& constant : std::span(graph.constants, graph.constant_count)) {
    require(constant.kind != PM_TERM_OBJECT && (constant.kind != PM_TERM_FUNCTION || constant.as.handle == 0),
            "a handle among the constants");
    copied.constants.push_back(adopt(constant));
  }
  for (size_t i = 0; i < copied.instructions.size(); ++i) {
    try {
      verify(copied, copied.instructions[i]);
    } catch (const MalformedGraph& fault) {
      throw MalformedGraph(fmt::format("instruction {} of '{}' has {}", i, copied.name, fault.what()));
    }
  }
  require(ends_block(copied.instructions.back().op), "a graph whose last instruction falls through");
  copied.flow = analyse(copied);
  return copied;
}

const Graph* Graphs::get(const pm_compile& script, uint64_t code) {
  if (const auto found = graphs_.find(code); found != graphs_.end()) return found->second.get();
  const pm_graph* const graph = script.graph(script.self, code);
  bytes_ += sizeof(Graph) + (graph != nullptr ? graph->instruction_count * bytes_per_instruction : 0);
  return graphs_.emplace(code, graph != nullptr ? std::make_unique<Graph>(copy(*graph)) : nullptr).first->second.get();
}

void Graphs::trim() {
  if (bytes_ > max_bytes) *this = {};
}

}  // namespace polymote::compiler
