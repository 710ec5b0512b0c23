// Blocks, jumps and tests.
//
// A block is lowered once for each state of the machine in which it is entered. So the two pointers of
// `c ? p.x : p.y` are each read on their own path, and the paths meet only after that.
#include <algorithm>
#include <string_view>

#include "front_end/lowering/lowering.hpp"

namespace polymote::angelscript {
namespace {

bool is_test(asEBCInstr op) { return op >= asBC_TZ && op <= asBC_TNP; }

bool reads_register(asEBCInstr op) {
  return is_branch(op) || is_test(op) || writes_through_register(op) || (op >= asBC_RDR1 && op <= asBC_RDR8) ||
         op == asBC_PshRPtr || op == asBC_CpyRtoV4 || op == asBC_CpyRtoV8;
}

/// The engine fails an assertion if it is asked for the result of the function that makes delegates.
bool returns_nothing(const asIScriptFunction& function) {
  return std::string_view(function.GetName()) != "$dlgte" && function.GetReturnTypeId() == asTYPEID_VOID;
}

bool replaces_register(asEBCInstr op) {
  switch (op) {
    case asBC_CpyVtoR4:
    case asBC_CpyVtoR8:
    case asBC_PopRPtr:
    case asBC_LDG:
    case asBC_LDV:
    case asBC_LdGRdR4:
    case asBC_LoadThisR:
    case asBC_LoadRObjR:
    case asBC_CmpPtr:
    case asBC_CMPi64:
    case asBC_CMPu64:
    case asBC_CALL:
    case asBC_CALLSYS:
    case asBC_CALLINTF:
    case asBC_CallPtr:
    case asBC_Thiscall1:
    case asBC_JMPP: return true;
    default: return op >= asBC_CMPd && op <= asBC_CMPIu;
  }
}

/// The condition that a jump or test applies to the register's sign.
struct Condition {
  uint32_t comparison;
  bool negated;
};

// A comparison gives 1 unless it finds "equal" or "less", which makes NaN greater than everything.
Condition condition_of(asEBCInstr op) {
  switch (op) {
    case asBC_JZ:
    case asBC_JLowZ:
    case asBC_TZ: return {PM_OP_EQUAL, false};
    case asBC_JS:
    case asBC_TS: return {PM_OP_LESS, false};
    case asBC_JNS:
    case asBC_TNS: return {PM_OP_LESS, true};
    case asBC_JP:
    case asBC_TP: return {PM_OP_LESS_EQUAL, true};
    case asBC_JNP:
    case asBC_TNP: return {PM_OP_LESS_EQUAL, false};
    default: return {PM_OP_EQUAL, true};
  }
}

}  // namespace

Lowering::Lowering(Writer& writer, const Index& index, LineFinder& lines, asIScriptFunction& function)
    : writer_(writer),
      index_(index),
      lines_(lines),
      function_(function),
      signature_(function, index),
      code_(bytecode_of(function)),
      machine_(writer),
      globals_(writer.slot()) {}

std::vector<Operand> Lowering::run() && {
  find_jump_targets();
  writer_.at_line(lines_.line_of(function_, Instruction(code_, 0)));
  bind_parameters();
  writer_.jump(block_at(0));

  while (!pending_.empty()) {
    // In the order of the source, as far as it goes.
    const auto earliest = std::ranges::min_element(pending_, {}, [](const auto* block) { return block->first.first; });
    const auto& [block, label] = **earliest;
    pending_.erase(earliest);
    writer_.place(label);
    machine_.restore(block.second);
    try {
      lower_block(block.first);
    } catch (const Unsupported& unsupported) {
      writer_.unsupported(unsupported.reason);
    }
  }
  return std::move(raw_constants_);
}

void Lowering::find_jump_targets() {
  is_jump_target_.resize(code_.size() + 1);
  for_each_instruction(code_, [&](const Instruction& instruction) {
    if (instruction.op() == asBC_JMP || is_branch(instruction.op()))
      is_jump_target_.at(instruction.jump_target()) = true;
  });
}

Writer::Label Lowering::block_at(uint32_t position) {
  Block block{position, machine_.state()};
  if (!register_is_read(position)) block.second.value_register = {};
  const auto [found, added] = blocks_.try_emplace(std::move(block));
  if (added) {
    found->second = writer_.label();
    pending_.push_back(&*found);
  }
  return found->second;
}

bool Lowering::register_is_read(uint32_t position) const {
  // The bound is for a loop that does nothing.
  for (size_t steps = 0; steps < code_.size() && position < code_.size(); ++steps) {
    const Instruction instruction(code_, position);
    const asEBCInstr op = instruction.op();
    if (reads_register(op)) return true;
    if (op == asBC_RET)
      return signature_.result == Signature::Result::value || signature_.result == Signature::Result::place;
    // A string's destructor may run between setting the register and using it.
    const bool keeps = op == asBC_CALLSYS && returns_nothing(*index_.engine().GetFunctionById(instruction.integer()));
    if (replaces_register(op) && !keeps) return false;
    position = op == asBC_JMP ? instruction.jump_target() : instruction.next();
  }
  return false;
}

void Lowering::lower_block(uint32_t position) {
  const bool parted_by_register = machine_.value_register().kind != Item::Kind::nothing;
  while (true) {
    const Instruction instruction(code_, position);
    if (const uint32_t line = lines_.line_of(function_, instruction); line != 0) writer_.at_line(line);
    // A comparison's operands stay in scratch slots until it has been tested.
    const Item::Kind held = machine_.value_register().kind;
    if (held != Item::Kind::order && held != Item::Kind::identity) machine_.recycle();
    if (!lower(instruction)) return;

    position = instruction.next();
    const bool can_meet = parted_by_register && reads_register(instruction.op()) && !register_is_read(position);
    if (is_jump_target_[position] || can_meet) break;
  }
  writer_.jump(block_at(position));
}

bool Lowering::lower(const Instruction& instruction) {
  const asEBCInstr op = instruction.op();
  if (op == asBC_JMP || op == asBC_JMPP || op == asBC_RET || is_branch(op)) {
    lower_jump(instruction);
    return false;
  }

  if (is_test(op)) {
    machine_.set_register(Item::of(machine_.known(test(op), asTYPEID_BOOL)));
  } else if (lower_copy(instruction) || lower_pointer(instruction) || lower_handle(instruction) ||
             lower_comparison(instruction) || lower_call(instruction)) {
    return true;
  } else if (const auto arithmetic = arithmetic_of(op)) {
    lower_arithmetic(instruction, *arithmetic);
  } else if (op != asBC_SUSPEND && op != asBC_ClrHi) {
    throw unusual_bytecode();
  }
  return true;
}

void Lowering::lower_jump(const Instruction& instruction) {
  switch (instruction.op()) {
    case asBC_JMP: writer_.jump(block_at(instruction.jump_target())); break;
    case asBC_JMPP: lower_switch(instruction); break;
    case asBC_RET: lower_return(); break;
    default: {
      const Operand taken = test(instruction.op());
      writer_.branch(taken, block_at(instruction.jump_target()), block_at(instruction.next()));
    }
  }
}

/// A table of jumps follows, and the index has been checked against it.
void Lowering::lower_switch(const Instruction& instruction) {
  const Operand index = writer_.widened(variable(instruction, 0), asTYPEID_INT32);
  Instruction entry(code_, instruction.next());
  // The table's end is not marked, but any jump that follows it is reached from elsewhere.
  for (int64_t row = 0; Instruction(code_, entry.next()).op() == asBC_JMP && !is_jump_target_[entry.next()]; ++row) {
    const Writer::Label otherwise = writer_.label();
    writer_.branch(writer_.op(PM_OP_EQUAL, {index, writer_.integer(row)}), block_at(entry.jump_target()), otherwise);
    writer_.place(otherwise);
    entry = Instruction(code_, entry.next());
  }
  writer_.jump(block_at(entry.jump_target()));
}

Operand Lowering::test(asEBCInstr op) {
  const Item& held = machine_.value_register();
  auto [comparison, negated] = condition_of(op);
  Operand answer = held.first;
  if (held.kind == Item::Kind::order) {
    answer = writer_.op(comparison, {held.first, held.second});
  } else if (held.kind == Item::Kind::value && comparison == PM_OP_EQUAL) {
    answer = machine_.read(held.first, asTYPEID_BOOL);
    negated = !negated;
  } else if (held.kind != Item::Kind::identity || comparison != PM_OP_EQUAL) {
    throw unusual_bytecode();
  }
  return negated ? writer_.negation(answer) : answer;
}

}  // namespace polymote::angelscript
