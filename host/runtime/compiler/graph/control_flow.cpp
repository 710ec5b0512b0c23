#include "runtime/compiler/graph/control_flow.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/compiler/graph/graph.hpp"

namespace polymote::compiler {
namespace {

using Block = ControlFlow::Block;
constexpr uint32_t none = ControlFlow::none;

/// Bounds the time that the analyses below can take.
constexpr size_t max_blocks_times_slots = size_t{1} << 25U;
constexpr size_t max_blocks = 30'000;
constexpr size_t max_nesting = 24;

std::vector<Block> split_into_blocks(const Graph& graph) {
  const auto size = static_cast<uint32_t>(graph.instructions.size());
  const auto targets = [&](uint32_t at) {
    return graph.operands_of(graph.instructions[at]).subspan(value_operand_count(graph.instructions[at]));
  };
  std::vector<uint32_t> block_at(size + 1, none);
  block_at[0] = 0;
  for (uint32_t at = 0; at < size; ++at) {
    for (const int32_t target : targets(at)) block_at[static_cast<size_t>(target)] = 0;
    if (ends_block(graph.instructions[at].op)) block_at[at + 1] = 0;
  }
  std::vector<Block> blocks;
  for (uint32_t at = 0; at < size; ++at) {
    if (block_at[at] != none) {
      block_at[at] = static_cast<uint32_t>(blocks.size());
      blocks.push_back({at});
    }
    blocks.back().end = at + 1;
  }
  for (Block& block : blocks) {
    if (!ends_block(graph.instructions[block.end - 1].op)) block.next.push_back(block_at[block.end]);
    for (const int32_t target : targets(block.end - 1)) block.next.push_back(block_at[static_cast<size_t>(target)]);
  }
  return blocks;
}

/// The reachable blocks in reverse postorder, which follows the source where it has the choice.
std::vector<Block> in_flow_order(std::vector<Block> blocks) {
  for (Block& block : blocks) block.live = block.next;  // borrowed, for the successors still to visit
  std::vector<uint32_t> place(blocks.size(), none);
  std::vector<uint32_t> finished;
  std::vector<uint32_t> path{0};
  place[0] = 0;
  while (!path.empty()) {
    std::vector<uint32_t>& waiting = blocks[path.back()].live;
    if (waiting.empty()) {
      finished.push_back(path.back());
      path.pop_back();
      continue;
    }
    const auto latest = std::max_element(waiting.begin(), waiting.end());
    if (std::exchange(place[*latest], 0) == none) path.push_back(*latest);
    waiting.erase(latest);
  }
  std::reverse(finished.begin(), finished.end());
  for (uint32_t i = 0; i < finished.size(); ++i) place[finished[i]] = i;
  std::vector<Block> ordered;
  for (const uint32_t old : finished) {
    for (uint32_t& next : blocks[old].next) next = place[next];
    ordered.push_back(std::move(blocks[old]));
  }
  return ordered;
}

/// Gives the reason why the graph cannot be compiled, or null.
const char* find_loops(std::vector<Block>& blocks) {
  std::vector<std::vector<uint32_t>> before(blocks.size());
  for (uint32_t from = 0; from < blocks.size(); ++from) {
    for (const uint32_t to : blocks[from].next) before[to].push_back(from);
  }
  // Outer headers come first, so each loop takes its blocks from the loop round it.
  std::vector<size_t> depth(blocks.size());
  for (uint32_t header = 0; header < blocks.size(); ++header) {
    std::vector<uint32_t> work;
    std::copy_if(before[header].begin(), before[header].end(), std::back_inserter(work),
                 [&](uint32_t from) { return from >= header; });
    if (work.empty()) continue;
    const uint32_t outer = blocks[header].outer_loop = std::exchange(blocks[header].loop, header);
    depth[header] = outer == none ? 1 : depth[outer] + 1;
    if (depth[header] > max_nesting) return "its loops nest too deeply; move the inner ones into a function";
    while (!work.empty()) {
      const uint32_t member = work.back();
      work.pop_back();
      if (member < header) return "it jumps into the middle of a loop; enter each loop at its top";
      if (std::exchange(blocks[member].loop, header) == header) continue;
      work.insert(work.end(), before[member].begin(), before[member].end());
    }
  }
  return nullptr;
}

/// Only slots that some block reads before it writes them can be live between blocks. They are usually few.
class Liveness {
 public:
  Liveness(const Graph& graph, std::vector<Block>& blocks)
      : graph_(graph), blocks_(blocks), bit_(graph.slot_count, none) {
    std::vector<uint32_t> written_in(graph.slot_count, none);
    for (uint32_t block = 0; block < blocks.size(); ++block) {
      visit(
          blocks[block],
          [&](uint32_t slot) {
            if (written_in[slot] == block || bit_[slot] != none) return;
            bit_[slot] = static_cast<uint32_t>(slots_.size());
            slots_.push_back(slot);
          },
          [&](uint32_t slot) { written_in[slot] = block; });
    }
    words_ = (slots_.size() + 63) / 64;
  }

  bool affordable() const { return blocks_.size() * slots_.size() <= max_blocks_times_slots; }

  void run() {
    live_.resize(blocks_.size() * words_);
    written_.resize(live_.size());
    for (size_t block = 0; block < blocks_.size(); ++block) summarise(block);
    while (spread()) {
    }
    for (size_t block = 0; block < blocks_.size(); ++block) {
      for (size_t word = 0; word < words_; ++word) {
        for (uint64_t bits = live_[block * words_ + word]; bits != 0; bits &= bits - 1) {
          blocks_[block].live.push_back(slots_[word * 64 + static_cast<size_t>(std::countr_zero(bits))]);
        }
      }
    }
  }

 private:
  template <class Read, class Write>
  void visit(const Block& block, Read read, Write write) const {
    for (const pm_instruction& instruction :
         std::span(graph_.instructions).subspan(block.first, block.end - block.first)) {
      for (const int32_t operand : graph_.operands_of(instruction).first(value_operand_count(instruction))) {
        if (operand >= 0) read(static_cast<uint32_t>(operand));
      }
      if (instruction.fallback >= 0) read(static_cast<uint32_t>(instruction.fallback));
      if (instruction.result >= 0) write(static_cast<uint32_t>(instruction.result));
    }
  }

  void summarise(size_t block) {
    const auto word = [&](uint32_t slot) { return block * words_ + bit_[slot] / 64; };
    const auto bit = [&](uint32_t slot) { return uint64_t{1} << bit_[slot] % 64; };
    visit(
        blocks_[block],
        [&](uint32_t slot) {
          if (bit_[slot] != none) live_[word(slot)] |= bit(slot) & ~written_[word(slot)];
        },
        [&](uint32_t slot) {
          if (bit_[slot] != none) written_[word(slot)] |= bit(slot);
        });
  }

  bool spread() {
    uint64_t added = 0;
    for (size_t block = blocks_.size(); block-- > 0;) {
      for (const uint32_t next : blocks_[block].next) {
        for (size_t word = 0; word < words_; ++word) {
          const uint64_t passing = live_[next * words_ + word] & ~written_[block * words_ + word];
          added |= passing & ~live_[block * words_ + word];
          live_[block * words_ + word] |= passing;
        }
      }
    }
    return added != 0;
  }

  const Graph& graph_;
  std::vector<Block>& blocks_;
  std::vector<uint32_t> bit_;    // by slot
  std::vector<uint32_t> slots_;  // by bit
  size_t words_ = 0;
  std::vector<uint64_t> live_;
  std::vector<uint64_t> written_;
};

}  // namespace

ControlFlow analyse(const Graph& graph) {
  constexpr const char* too_long = "it is too long to compile; split it into smaller functions";
  ControlFlow flow{in_flow_order(split_into_blocks(graph))};
  flow.refusal = flow.blocks.size() > max_blocks ? too_long : find_loops(flow.blocks);
  if (flow.refusal != nullptr) return flow;
  Liveness liveness(graph, flow.blocks);
  if (liveness.affordable()) {
    liveness.run();
  } else {
    flow.refusal = too_long;
  }
  return flow;
}

}  // namespace polymote::compiler
