#include "bytecode/code_hints.hpp"

#include <bitset>
#include <utility>

namespace polymote::lua {

void CodeHints::add(const Prototype& function) {
  const bool top_level = function.first_line == 0;
  if (std::exchange(empty_, false)) add_definitions(function);
  for (const Constant& constant : function.constants) {
    const auto* name = std::get_if<std::string>(&constant);
    if (name == nullptr) continue;
    sets_metatables_ |= *name == "setmetatable";
    for (const char* writer : {"insert", "remove", "move", "sort", "rawset"}) {
      assigns_elements_ |= !top_level && *name == writer;
    }
  }
  if (!top_level) add_assignments(function);
  for (const Prototype& child : function.children) add(child);
}

int CodeHints::line_of_global(std::string_view name) const {
  const auto found = global_lines_.find(name);
  return found == global_lines_.end() ? 0 : found->second;
}

int CodeHints::line_of_local_function(const std::string& name, size_t parameter_count) const {
  const auto found = local_function_lines_.find({name, parameter_count});
  return found == local_function_lines_.end() ? 0 : found->second;
}

void CodeHints::add_definitions(const Prototype& script) {
  for (int pc = 0; pc < script.size(); ++pc) {
    const Instruction in = script.code[pc];
    if (in.op() == Opcode::settabup) global_lines_[script.text(in.b())] = script.lines[pc];
  }
  for (const Local& local : script.locals) {
    const Instruction first_value = script.code[local.begin - 1];  // top-level code starts with a varargprep
    if (first_value.op() != Opcode::closure || first_value.a() != local.slot) continue;
    const Prototype& function = script.children[first_value.bx()];
    local_function_lines_[{local.name, function.parameter_count}] = function.first_line;
  }
}

void CodeHints::add_assignments(const Prototype& function) {
  std::bitset<256> made_here;  // registers that hold a new table
  for (const Instruction in : function.code) {
    switch (in.op()) {
      case Opcode::setupval: assigned_.insert(function.upvalues[in.b()].name); break;
      case Opcode::settabup: assigned_.insert(function.text(in.b())); break;
      case Opcode::setfield:
        if (!made_here[in.a()]) assigned_.insert(function.text(in.b()));
        break;
      case Opcode::settable:
      case Opcode::seti: assigns_elements_ |= !made_here[in.a()]; break;
      case Opcode::newtable: made_here.set(in.a()); break;
      case Opcode::move:
      case Opcode::getupval:
      case Opcode::gettabup:
      case Opcode::gettable:
      case Opcode::geti:
      case Opcode::getfield: made_here.reset(in.a()); break;
      default: break;
    }
  }
}

}  // namespace polymote::lua
