// Instruction scheduling. The processor reorders only what fits in its queues, so long chains are interleaved here.
#include <algorithm>
#include <span>

#include "backends/x86/machine.hpp"

namespace polymote::backends::x86 {
namespace {

constexpr uint32_t none = UINT32_MAX;

void drop_unused(Routine& routine) {
  std::vector<bool> used(routine.homes.size());
  const auto is_unused = [&](const Instruction& i) { return !has_effect(i.code) && !used[i.out]; };
  std::for_each(routine.code.rbegin(), routine.code.rend(), [&](const Instruction& instruction) {
    if (is_unused(instruction)) return;
    for (const Reg reg : instruction.in) {
      if (reg != no_reg) used[reg] = true;
    }
  });
  std::erase_if(routine.code, is_unused);
}

/// A list scheduler that works from the last instruction to the first, so values are made no earlier than is useful.
class Scheduler {
 public:
  explicit Scheduler(Routine& routine)
      : routine_(routine), definitions_(routine.homes.size(), none), live_(routine.homes.size()) {}

  void run() {
    std::vector<Instruction>& code = routine_.code;
    for (size_t end = code.size(); end > 0;) {
      size_t start = end;
      while (start > 0 && end - start < longest_stretch && !is_barrier(code[start - 1].code)) --start;
      if (start == end) {
        pass(code[--start]);
      } else {
        reorder(std::span(code).subspan(start, end - start));
      }
      end = start;
    }
  }

 private:
  static constexpr size_t longest_stretch = 1024;
  static constexpr int issue_width = 3;
  static constexpr int roomy = 13;
  static constexpr int window = 32;

  struct Node {
    uint32_t waiting = 0;  // users that are not placed yet
    int depth = 0;         // the longest chain that ends with it
    int ready = 0;         // when its result would arrive just in time
  };

  int latency(const Instruction& instruction) const { return traits_of(instruction.code).latency * issue_width; }

  template <class Function>
  void for_each_source(const Instruction& instruction, Function&& visit) const {
    for (const Reg reg : instruction.in) {
      if (reg != no_reg && definitions_[reg] != none) visit(definitions_[reg]);
    }
  }

  void reorder(std::span<Instruction> stretch) {
    const std::vector<Instruction> code(stretch.begin(), stretch.end());
    std::vector<Node> nodes(code.size());
    for (uint32_t i = 0; i < code.size(); ++i) {
      for_each_source(code[i], [&](uint32_t source) {
        ++nodes[source].waiting;
        nodes[i].depth = std::max(nodes[i].depth, nodes[source].depth);
      });
      nodes[i].depth += latency(code[i]);
      if (code[i].out != no_reg) definitions_[code[i].out] = i;
    }
    std::vector<uint32_t> candidates;  // in their first order
    for (uint32_t i = 0; i < code.size(); ++i) {
      if (nodes[i].waiting == 0) candidates.push_back(i);
    }

    for (int now = 0, place = static_cast<int>(code.size()); place-- > 0; ++now) {
      const auto rank = [&](uint32_t i) {
        const int growth = pressure_change(code[i]);
        if (growth > 0 && pressure_ + growth > roomy) return std::tuple(1, 0, -static_cast<int>(i));
        return std::tuple(0, std::max(nodes[i].ready, now), -nodes[i].depth);
      };
      auto best = candidates.end() - 1;
      auto best_rank = rank(*best);
      for (auto other = candidates.end() - std::min<ptrdiff_t>(window, std::ssize(candidates));
           other != candidates.end() - 1; ++other) {
        if (const auto other_rank = rank(*other); other_rank < best_rank) best = other, best_rank = other_rank;
      }
      const uint32_t chosen = *best;
      candidates.erase(best);
      now = std::max(now, nodes[chosen].ready);
      pass(stretch[place] = code[chosen]);
      for_each_source(code[chosen], [&](uint32_t source) {
        nodes[source].ready = std::max(nodes[source].ready, now + latency(code[source]));
        if (--nodes[source].waiting == 0)
          candidates.insert(std::upper_bound(candidates.begin(), candidates.end(), source), source);
      });
    }
    for (const Instruction& instruction : code) {
      if (instruction.out != no_reg) definitions_[instruction.out] = none;
    }
  }

  bool needs_register(Reg reg) const { return reg != no_reg && routine_.homes[reg].kind == Place::nowhere; }

  /// How many more values are live before an instruction than after it.
  int pressure_change(const Instruction& instruction) const {
    int change = instruction.out != no_reg && live_[instruction.out] ? -1 : 0;
    for (const auto* reg = instruction.in.begin(); reg != instruction.in.end(); ++reg) {
      if (needs_register(*reg) && !live_[*reg] && std::find(instruction.in.begin(), reg, *reg) == reg) ++change;
    }
    return change;
  }

  void pass(const Instruction& instruction) {
    pressure_ += pressure_change(instruction);
    for (const Reg reg : instruction.in) {
      if (needs_register(reg)) live_[reg] = true;
    }
  }

  Routine& routine_;
  std::vector<uint32_t> definitions_;  // by register: its instruction in the stretch in hand
  std::vector<bool> live_;
  int pressure_ = 0;
};

}  // namespace

void schedule(Routine& routine) {
  drop_unused(routine);
  Scheduler(routine).run();
}

}  // namespace polymote::backends::x86
