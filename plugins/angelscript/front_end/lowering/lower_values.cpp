// Variables, pointers, handles, comparisons and arithmetic.
#include <bit>
#include <limits>
#include <string>

#include "front_end/lowering/lowering.hpp"

namespace polymote::angelscript {

Operand Lowering::raw_bits(int64_t bits) { return raw_constants_.emplace_back(writer_.constant(term::integer(bits))); }

bool Lowering::lower_copy(const Instruction& instruction) {
  const auto first = [&] { return variable(instruction, 0); };
  switch (instruction.op()) {
    case asBC_SetV1: machine_.move(first(), raw_bits(static_cast<uint8_t>(instruction.integer()))); break;
    case asBC_SetV2: machine_.move(first(), raw_bits(static_cast<uint16_t>(instruction.integer()))); break;
    case asBC_SetV4: machine_.move(first(), raw_bits(instruction.integer())); break;
    case asBC_SetV8: machine_.move(first(), raw_bits(instruction.long_integer())); break;
    case asBC_CpyVtoV4:
    case asBC_CpyVtoV8: machine_.move(first(), variable(instruction, 1)); break;
    case asBC_CpyVtoR4:
    case asBC_CpyVtoR8: machine_.set_register(Item::of(first())); break;
    case asBC_CpyRtoV4:
    case asBC_CpyRtoV8: machine_.move(first(), Machine::value_of(machine_.value_register())); break;

    case asBC_TYPEID:
    case asBC_PshC4: machine_.push(Item::of(raw_bits(instruction.integer()), 1)); break;
    case asBC_PshC8: machine_.push(Item::of(raw_bits(instruction.long_integer()))); break;
    case asBC_PshV4: machine_.push(Item::of(first(), 1)); break;
    case asBC_PshV8: machine_.push(Item::of(first())); break;

    case asBC_PshG4: machine_.push(Item::of(machine_.load(global_pointer(instruction)), 1)); break;
    case asBC_PshGPtr: machine_.push(Item::of(machine_.load(global_pointer(instruction)))); break;
    case asBC_LdGRdR4: machine_.set_register(global_pointer(instruction)); [[fallthrough]];
    case asBC_CpyGtoV4: machine_.move(first(), machine_.load(global_pointer(instruction))); break;
    case asBC_CpyVtoG4: machine_.store(global_pointer(instruction), first()); break;
    case asBC_SetG4: {
      const Item global = global_pointer(instruction);
      machine_.store(global, raw_bits(instruction.integer(1 + AS_PTR_SIZE)));
      break;
    }

    // What is narrower than a variable is widened by an instruction of its own before anything looks at it.
    case asBC_RDR1:
    case asBC_RDR2:
    case asBC_RDR4:
    case asBC_RDR8: machine_.move(first(), machine_.load(machine_.value_register())); break;
    case asBC_WRTV1:
    case asBC_WRTV2:
    case asBC_WRTV4:
    case asBC_WRTV8: machine_.store(machine_.value_register(), first()); break;
    default: {
      const auto step = writes_through_register(instruction.op()) ? arithmetic_of(instruction.op()) : std::nullopt;
      if (!step) return false;
      const Operand before = machine_.read(machine_.load(machine_.value_register()), step->type);
      machine_.store(machine_.value_register(), machine_.known(compute(writer_, *step, before, PM_NONE), step->type));
    }
  }
  return true;
}

bool Lowering::lower_pointer(const Instruction& instruction) {
  const auto first = [&] { return variable(instruction, 0); };
  // The variable whose offset an earlier instruction left this far down the stack.
  const auto named = [&] {
    const Item& item = machine_.peek(instruction.short_at(0));
    if (item.kind != Item::Kind::offset) throw unusual_bytecode();
    return item.first;
  };
  switch (instruction.op()) {
    case asBC_PSF: machine_.push({Item::Kind::variable, first()}); break;
    case asBC_LDV: machine_.set_register({Item::Kind::variable, first()}); break;
    case asBC_PGA: machine_.push(global_pointer(instruction)); break;
    case asBC_LDG: machine_.set_register(global_pointer(instruction)); break;
    case asBC_PshVPtr: machine_.push(machine_.pointer_in(first())); break;
    case asBC_PshRPtr: machine_.push(machine_.value_register()); break;
    case asBC_PopRPtr: machine_.set_register(machine_.pop()); break;
    case asBC_PopPtr: machine_.pop(); break;
    case asBC_RDSPtr: machine_.replace(0, Item::of(machine_.load(machine_.peek()))); break;
    case asBC_ADDSi: machine_.replace(0, member_pointer(machine_.load(machine_.peek()), instruction)); break;
    case asBC_LoadThisR: machine_.set_register(member_pointer(machine_.variable(0), instruction)); break;
    case asBC_LoadRObjR: machine_.set_register(member_pointer(first(), instruction)); break;

    case asBC_VAR: machine_.push({Item::Kind::offset, first()}); break;
    case asBC_GETREF: machine_.replace(instruction.short_at(0), {Item::Kind::variable, named()}); break;
    case asBC_GETOBJREF: machine_.replace(instruction.short_at(0), machine_.pointer_in(named())); break;
    case asBC_GETOBJ: {
      const Operand owner = named();
      machine_.replace(instruction.short_at(0), Item::of(owner));
      machine_.move(owner, writer_.nil());
      break;
    }
    case asBC_SwapPtr: {
      const Item top = machine_.pop();
      const Item below = machine_.pop();
      // Pushing the top item overwrites the other's slots, so that one goes by way of the register's.
      if (machine_.value_register().kind != Item::Kind::nothing && register_is_read(instruction.next())) {
        throw unusual_bytecode();
      }
      machine_.set_register(below);
      machine_.push(top);
      machine_.push(machine_.value_register());
      break;
    }

    // The buffer of an initialiser list is an object keyed by byte offset.
    case asBC_AllocMem: machine_.move(first(), writer_.op(PM_OP_NEW, {})); break;
    case asBC_SetListSize:
    case asBC_SetListType:
      writer_.set(first(), writer_.integer(instruction.integer()), writer_.integer(instruction.integer(2)),
                  asTYPEID_VOID);
      break;
    case asBC_PshListElmnt: machine_.push({Item::Kind::place, first(), writer_.integer(instruction.integer())}); break;
    default: return false;
  }
  return true;
}

bool Lowering::lower_handle(const Instruction& instruction) {
  const auto first = [&] { return variable(instruction, 0); };
  const auto check = [&](const Item& item) {
    if (item.kind == Item::Kind::value) machine_.check_not_null(item.first);
  };
  switch (instruction.op()) {
    case asBC_PshNull: machine_.push(Item::of(writer_.nil())); break;
    case asBC_FuncPtr: machine_.push(Item::of(closure(*instruction.pointer<asIScriptFunction>()))); break;
    case asBC_ClrVPtr:
    case asBC_FREE: machine_.move(first(), writer_.nil()); break;
    case asBC_STOREOBJ: machine_.move(first(), machine_.object_register()); break;
    case asBC_LOADOBJ:
      machine_.move(machine_.object_register(), first());
      machine_.move(first(), writer_.nil());
      break;
    case asBC_RefCpyV: machine_.move(first(), Machine::value_of(machine_.peek())); break;
    case asBC_REFCPY: {
      const Item destination = machine_.pop();
      store_handle(destination, Machine::value_of(machine_.peek()));
      break;
    }

    case asBC_CHKREF: check(machine_.peek()); break;
    case asBC_ChkNullS: check(machine_.peek(instruction.short_at(0))); break;
    case asBC_ChkNullV: check(machine_.pointer_in(first())); break;
    case asBC_ChkRefS: machine_.check_not_null(machine_.load(machine_.peek())); break;

    case asBC_Cast: {
      const Operand object = machine_.load(machine_.pop());
      const Operand type = writer_.op(PM_OP_GET_RAW, {object, writer_.key(Key::type)});
      const asITypeInfo& wanted = *index_.engine().GetTypeInfoById(instruction.integer());
      const Operand fits = writer_.is_instance(type, index_.classes_within(wanted));
      machine_.move(machine_.object_register(), writer_.op(PM_OP_SELECT, {fits, object, writer_.nil()}));
      break;
    }
    default: return false;
  }
  return true;
}

void Lowering::store_handle(const Item& pointer, Operand handle) {
  if (pointer.kind == Item::Kind::place && is_handle(pointer.type) && index_.has_destructors()) {
    throw Unsupported{"assigning this handle could run a destructor; remove the destructor, or use a local handle"};
  }
  machine_.store(pointer, handle);
}

Item Lowering::global_pointer(const Instruction& instruction) {
  const void* address = instruction.pointer();
  const Bindings& bindings = index_.program().bindings();
  if (const auto constant = bindings.constant_at(address)) return {Item::Kind::constant, writer_.number(*constant)};
  if (const Global* global = index_.global_at(address)) {
    return {Item::Kind::place, globals_, writer_.string(global->name), global->type};
  }

  // The host's records are reached through a pointer. All that is left after those is a string constant.
  if (const auto record = bindings.global_record_at(*static_cast<const void* const*>(address))) {
    return {Item::Kind::constant, writer_.constant(term::record(*record))};
  }
  if (instruction.op() != asBC_PGA) throw unusual_bytecode();
  const auto& text = *static_cast<const std::string*>(address);
  if (text.find('\0') != std::string::npos)
    throw Unsupported{"a string with a NUL in it cannot be compiled; remove it"};
  return Item::of(writer_.new_string(writer_.string(text)));
}

Item Lowering::member_pointer(Operand object, const Instruction& instruction) {
  const auto member = index_.variable_of(member_of(instruction));
  if (!member) throw unusual_bytecode();
  machine_.check_not_null(object);
  return {Item::Kind::place, object, writer_.string(member->name), member->type};
}

bool Lowering::lower_comparison(const Instruction& instruction) {
  const auto variables = [&](int type) { compare(variable(instruction, 0), variable(instruction, 1), type); };
  const auto immediate = [&](int type) { compare(variable(instruction, 0), raw_bits(instruction.integer()), type); };
  switch (instruction.op()) {
    case asBC_CMPi: variables(asTYPEID_INT32); break;
    case asBC_CMPu: variables(asTYPEID_UINT32); break;
    case asBC_CMPi64: variables(asTYPEID_INT64); break;
    case asBC_CMPu64: variables(asTYPEID_UINT64); break;
    case asBC_CMPf: variables(asTYPEID_FLOAT); break;
    case asBC_CMPd: variables(asTYPEID_DOUBLE); break;
    case asBC_CMPIi: immediate(asTYPEID_INT32); break;
    case asBC_CMPIu: immediate(asTYPEID_UINT32); break;
    case asBC_CMPIf: immediate(asTYPEID_FLOAT); break;
    case asBC_CmpPtr: {
      const Operand left = variable(instruction, 0);
      const Operand right = variable(instruction, 1);
      // The host tells objects apart, but not functions or records.
      const Operand alike = writer_.integer(1 << PM_TERM_FUNCTION | 1 << PM_TERM_RECORD);
      writer_.when(writer_.both(writer_.op(PM_OP_IS, {left, alike}), writer_.op(PM_OP_IS, {right, alike})), [&] {
        writer_.unsupported("'is' between two functions or records cannot be compiled; compare an enum instead");
      });
      machine_.set_register({Item::Kind::identity, writer_.op(PM_OP_SAME, {left, right})});
      break;
    }
    case asBC_NOT: {
      const Operand slot = variable(instruction, 0);
      machine_.move(slot, machine_.known(writer_.negation(machine_.read(slot, asTYPEID_BOOL)), asTYPEID_BOOL));
      break;
    }
    default: return false;
  }
  return true;
}

void Lowering::compare(Operand left, Operand right, int type) {
  // Booleans are compared as integers, straight after a NOT that tidies their bits.
  if (type == asTYPEID_INT32 && (machine_.is_known(left, asTYPEID_BOOL) || machine_.is_known(right, asTYPEID_BOOL))) {
    const Operand same =
        writer_.op(PM_OP_SAME, {machine_.read(left, asTYPEID_BOOL), machine_.read(right, asTYPEID_BOOL)});
    machine_.set_register({Item::Kind::identity, same});
    return;
  }
  const auto ordered = [&](Operand value) {
    if (type != asTYPEID_UINT64) return writer_.widened(machine_.read(value, type), type);
    return writer_.op(PM_OP_BIT_XOR, {value, writer_.integer(std::numeric_limits<int64_t>::min())});
  };
  machine_.set_register({Item::Kind::order, ordered(left), ordered(right)});
}

void Lowering::lower_arithmetic(const Instruction& instruction, Arithmetic arithmetic) {
  const asEBCType format = asBCInfo[instruction.op()].type;
  const Operand result = variable(instruction, 0);
  const Operand left = format == asBCTYPE_rW_ARG ? result : variable(instruction, 1);
  Operand right = PM_NONE;
  if (format == asBCTYPE_wW_rW_rW_ARG) right = variable(instruction, 2);
  if (format == asBCTYPE_wW_rW_DW_ARG) right = raw_bits(instruction.integer(2));

  if (instruction.op() == asBC_BXOR &&
      (machine_.is_known(left, asTYPEID_BOOL) || machine_.is_known(right, asTYPEID_BOOL))) {
    const Operand same =
        writer_.op(PM_OP_SAME, {machine_.read(left, asTYPEID_BOOL), machine_.read(right, asTYPEID_BOOL)});
    machine_.move(result, machine_.known(writer_.negation(same), asTYPEID_BOOL));
    return;
  }
  if (instruction.op() == asBC_POWdi) {
    right = writer_.op(PM_OP_TO_FLOAT, {writer_.widened(right, asTYPEID_INT32)});
  } else if (right != PM_NONE) {
    right = machine_.read(right, arithmetic.type);
  }
  machine_.move(result, compute(writer_, arithmetic, machine_.read(left, arithmetic.type), right));
  machine_.known(result, arithmetic.result_type);
}

}  // namespace polymote::angelscript
