// Control-flow analysis of a graph: its basic blocks, loops and live slots.
#pragma once

#include <cstdint>
#include <vector>

namespace polymote::compiler {

struct Graph;

struct ControlFlow {
  static constexpr uint32_t none = UINT32_MAX;

  struct Block {
    uint32_t first = 0;  // instructions
    uint32_t end = 0;
    std::vector<uint32_t> next;  // for a branch, the true side first
    std::vector<uint32_t> live;  // slots that may be read from here on before they are written
    uint32_t loop = none;        // the header of the innermost loop that holds it; a header's is itself
    uint32_t outer_loop = none;  // for a header, that of the loop round its own
  };

  /// The reachable blocks, in reverse postorder: each follows its predecessors, except along a loop's back edge.
  std::vector<Block> blocks;
  /// Set if the evaluator cannot follow this graph, to say why.
  const char* refusal = nullptr;

  /// Every block is in the loop `none`.
  bool in_loop(uint32_t block, uint32_t header) const {
    uint32_t loop = blocks[block].loop;
    while (loop != header && loop != none) loop = blocks[loop].outer_loop;
    return loop == header;
  }
};

/// The graph must have been verified.
ControlFlow analyse(const Graph& graph);

}  // namespace polymote::compiler
