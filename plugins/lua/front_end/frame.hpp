// A function's registers and control flow while it is lowered. A local that a closure captures lives in a cell.
#pragma once

#include <polymote/ext/draft/compile.hpp>

#include <map>
#include <vector>

#include "bytecode/bytecode.hpp"

namespace polymote::lua {

class Frame {
 public:
  using Operand = GraphWriter::Operand;

  /// Gives register `r` the slot `r`.
  Frame(const Prototype& function, GraphWriter& graph);

  /// Begins the instruction, and frees the scratch slots. Control comes to it from the one before, unless that one went
  /// elsewhere.
  void enter(int pc);
  bool is_jump_target(int pc) const { return labels_.contains(pc); }

  Operand read(int r);
  /// Call it after writing to the register's slot.
  void written(int r);
  /// The cell of the local in this register, for the closure that this instruction makes.
  Operand cell(int r);

  void jump(int target);
  void branch(Operand condition, int if_true, int if_false);

 private:
  struct Captured {
    const Local* local;
    Operand cell;
    Operand name;
    bool captures_itself;  // a `local function`, whose cell is needed before its scope begins
  };

  void find_captured();
  const Local* captured_by_closure(int pc, int r) const;
  const Captured* in_cell(int r) const;
  bool enters_scope(int target) const;
  void fill_cells(int target);

  const Prototype& function_;
  GraphWriter& graph_;
  std::map<int, GraphWriter::Label> labels_;
  std::vector<Captured> captured_;
  int pc_ = -1;
  bool falls_through_ = true;
};

}  // namespace polymote::lua
