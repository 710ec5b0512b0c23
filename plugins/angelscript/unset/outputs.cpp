// Finds the functions that may leave an `&out` number unset.
#include <string_view>
#include <vector>

#include "vm/bytecode.hpp"

#include "unset/rewriter.hpp"

namespace polymote::angelscript {
namespace {

/// Where the function's `&out` numbers are in its frame.
std::vector<int> output_offsets(const asIScriptFunction& function) {
  const asIScriptEngine& engine = *function.GetEngine();
  asDWORD flags = 0;
  const int result = function.GetReturnTypeId(&flags);
  const bool returns_on_stack = is_object(result) && (flags & asTM_INOUTREF) == 0 &&
                                (engine.GetTypeInfoById(result)->GetFlags() & asOBJ_VALUE) != 0;
  int offset = -AS_PTR_SIZE * ((function.GetObjectType() != nullptr ? 1 : 0) + (returns_on_stack ? 1 : 0));

  std::vector<int> offsets;
  for (asUINT i = 0; i < function.GetParamCount(); ++i) {
    const Parameter parameter = parameter_of(function, i);
    if (is_number_output(parameter)) offsets.push_back(offset);
    const bool by_value = parameter.reference == asTM_NONE && is_primitive(parameter.type);
    offset -= by_value && engine.GetSizeOfPrimitiveType(parameter.type) <= 4 ? 1 : 2;
  }
  return offsets;
}

/// Such a call may be given the output to pass on, and the write that follows it may then be of the old value.
bool may_leave_unset(const Instruction& call, const asIScriptEngine& engine, const Names& known) {
  if (call.op() == asBC_CallPtr) return !known.empty();
  const bool is_call = call.op() == asBC_CALL || call.op() == asBC_CALLINTF || call.op() == asBC_CALLSYS;
  const asIScriptFunction* callee = is_call ? engine.GetFunctionById(call.integer()) : nullptr;
  if (callee == nullptr) return false;
  const std::string_view name = callee->GetName();
  return call.op() == asBC_CALLSYS ? name == "get" : known.contains(name);
}

/// Whether each path writes the output before it returns or does anything else with it.
bool is_always_set(asIScriptFunction& function, int offset, const Names& known) {
  const std::span code = bytecode_of(function);
  std::vector<bool> seen(code.size());
  for (std::vector<uint32_t> pending{0}; !pending.empty();) {
    const Instruction instruction(code, pending.back());
    pending.pop_back();
    if (seen[instruction.position()]) continue;
    seen[instruction.position()] = true;

    const asEBCInstr op = instruction.op();
    if (op == asBC_RET || may_leave_unset(instruction, *function.GetEngine(), known)) return false;
    if (op == asBC_PshVPtr && instruction.short_at(0) == offset) {
      const Instruction next(code, instruction.next());
      const asEBCInstr use = next.op() == asBC_PopRPtr ? Instruction(code, next.next()).op() : asBC_RET;
      if (use < asBC_WRTV1 || use > asBC_WRTV8) return false;
      continue;
    }
    if (op == asBC_JMP || is_branch(op)) pending.push_back(instruction.jump_target());
    if (op != asBC_JMP) pending.push_back(instruction.next());
    for (uint32_t entry = instruction.next(); op == asBC_JMPP && Instruction(code, entry).op() == asBC_JMP;) {
      pending.push_back(entry);
      entry = Instruction(code, entry).next();
    }
  }
  return true;
}

}  // namespace

Names functions_with_unset_outputs(std::span<asIScriptFunction* const> functions, bool catches) {
  Names names;
  for (bool grew = true; std::exchange(grew, false);) {
    for (asIScriptFunction* function : functions) {
      if (names.contains(std::string_view(function->GetName())) || is_generated(*function)) continue;
      for (const int offset : output_offsets(*function)) {
        if (catches || !is_always_set(*function, offset, names)) grew |= names.insert(function->GetName()).second;
      }
    }
  }
  return names;
}

}  // namespace polymote::angelscript
