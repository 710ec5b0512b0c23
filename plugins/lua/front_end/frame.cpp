#include "front_end/frame.hpp"

#include <algorithm>
#include <stdexcept>

namespace polymote::lua {

Frame::Frame(const Prototype& function, GraphWriter& graph) : function_(function), graph_(graph) {
  graph.slot(function.register_count - function.parameter_count);
  for (int pc = 0; pc < function.size(); ++pc) {
    const auto target = function.jump_target(pc);
    if (!target) continue;
    labels_.emplace(*target, graph.label());
    labels_.emplace(pc + 1, graph.label());
  }
  find_captured();
}

void Frame::find_captured() {
  for (int pc = 0; pc < function_.size(); ++pc) {
    if (function_.code[pc].op() != Opcode::closure) continue;
    for (const Upvalue& upvalue : function_.children[function_.code[pc].bx()].upvalues) {
      if (!upvalue.in_register) continue;
      const Local* local = captured_by_closure(pc, upvalue.index);
      if (std::any_of(captured_.begin(), captured_.end(), [&](const auto& old) { return old.local == local; }))
        continue;
      captured_.push_back(
          {local, graph_.slot(), graph_.constant(term::string(local->name.c_str())), local->begin > pc});
    }
  }
}

const Local* Frame::captured_by_closure(int pc, int r) const {
  for (const Local& local : function_.locals) {
    if (local.slot == r && (local.alive_at(pc) || local.begin == pc + 1)) return &local;
  }
  throw std::logic_error("a closure captures no local");
}

void Frame::enter(int pc) {
  if (falls_through_) fill_cells(pc);
  if (is_jump_target(pc)) graph_.place(labels_.at(pc));
  graph_.at_line(function_.lines[pc]);
  pc_ = pc;
  falls_through_ = true;
  graph_.recycle();
}

const Frame::Captured* Frame::in_cell(int r) const {
  for (const Captured& captured : captured_) {
    if (captured.local->slot == r && captured.local->alive_at(pc_)) return &captured;
  }
  return nullptr;
}

Frame::Operand Frame::read(int r) {
  const Captured* captured = in_cell(r);
  return captured == nullptr ? r : graph_.op(PM_OP_GET_RAW, {captured->cell, captured->name});
}

void Frame::written(int r) {
  if (const Captured* captured = in_cell(r)) graph_.emit(PM_OP_SET_RAW, PM_NONE, {captured->cell, captured->name, r});
}

Frame::Operand Frame::cell(int r) {
  const Local* local = captured_by_closure(pc_, r);
  const Captured& captured =
      *std::find_if(captured_.begin(), captured_.end(), [&](const auto& each) { return each.local == local; });
  if (!local->alive_at(pc_)) graph_.emit(PM_OP_NEW, captured.cell, {});
  return captured.cell;
}

bool Frame::enters_scope(int target) const {
  return std::any_of(captured_.begin(), captured_.end(), [&](const Captured& captured) {
    return captured.local->alive_at(target) && !captured.local->alive_at(pc_);
  });
}

// Each entry into a local's scope makes a new variable, as closures made in a loop can tell.
void Frame::fill_cells(int target) {
  for (const Captured& captured : captured_) {
    if (!captured.local->alive_at(target) || captured.local->alive_at(pc_)) continue;
    if (!captured.captures_itself) graph_.emit(PM_OP_NEW, captured.cell, {});
    graph_.emit(PM_OP_SET_RAW, PM_NONE, {captured.cell, captured.name, captured.local->slot});
  }
}

void Frame::jump(int target) {
  fill_cells(target);
  graph_.jump(labels_.at(target));
  falls_through_ = false;
}

void Frame::branch(Operand condition, int if_true, int if_false) {
  falls_through_ = false;
  if (!enters_scope(if_true) && !enters_scope(if_false)) {
    graph_.branch(condition, labels_.at(if_true), labels_.at(if_false));
    return;
  }
  const auto yes = graph_.label();
  const auto no = graph_.label();
  graph_.branch(condition, yes, no);
  graph_.place(yes);
  jump(if_true);
  graph_.place(no);
  jump(if_false);
}

}  // namespace polymote::lua
