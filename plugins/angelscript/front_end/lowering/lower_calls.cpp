// Parameters, calls, constructors and returns.
#include <algorithm>
#include <string>
#include <string_view>

#include "front_end/lowering/lowering.hpp"

namespace polymote::angelscript {

using Passing = Signature::Passing;
using Result = Signature::Result;

namespace {

bool is_of_array_template(const asIScriptFunction& function) {
  const asITypeInfo* element = is_array(function.GetObjectType()) ? function.GetObjectType()->GetSubType() : nullptr;
  return element != nullptr && (element->GetFlags() & asOBJ_TEMPLATE_SUBTYPE) != 0;
}

}  // namespace

void Lowering::bind_parameters() {
  writer_.emit(PM_OP_CAPTURES, globals_, {});
  machine_.mark_never_null(globals_);

  int offset = 0;
  Operand slot = 0;
  const auto bind = [&](Operand bound, int words, int type = asTYPEID_VOID) {
    machine_.bind(offset, bound, type);
    offset -= words;
  };
  if (signature_.has_object) {
    machine_.mark_never_null(slot);
    bind(slot++, AS_PTR_SIZE);
  }
  if (signature_.result == Result::text) {
    text_result_ = writer_.slot();
    machine_.mark_reference(text_result_);
    bind(text_result_, AS_PTR_SIZE);
  }

  const auto& callbacks = index_.program().callbacks();
  const bool called_by_host = std::ranges::find(callbacks, &function_) != callbacks.end();
  for (const Signature::Argument& argument : signature_.arguments) {
    if (argument.passing != Passing::value) machine_.mark_reference(slot);
    if (argument.never_null) machine_.mark_never_null(slot);
    if (called_by_host && argument.type == asTYPEID_FLOAT) writer_.emit(PM_OP_TO_FLOAT32, slot, {slot});
    bind(slot++, argument.words, argument.type);
  }
}

void Lowering::lower_return() {
  std::vector<Operand> values;
  const Item& held = machine_.value_register();
  switch (signature_.result) {
    case Result::none: break;
    case Result::value: values.push_back(machine_.read(machine_.load(held), signature_.result_type)); break;
    case Result::object: values.push_back(machine_.object_register()); break;
    case Result::text: values.push_back(text_result_); break;
    case Result::place:
      if (held.kind != Item::Kind::place) throw unusual_bytecode();
      values = {held.first, held.second};
      break;
  }
  Operand slot = signature_.has_object ? 1 : 0;
  for (const Signature::Argument& argument : signature_.arguments) {
    if (argument.passing == Passing::output) values.push_back(machine_.read(slot, argument.type));
    ++slot;
  }
  writer_.give(values.empty() ? writer_.nil() : values.size() == 1 ? values[0] : writer_.op(PM_OP_PACK, values));
}

bool Lowering::lower_call(const Instruction& instruction) {
  const auto function = [&](size_t word) -> const asIScriptFunction& {
    const asIScriptFunction* found = index_.engine().GetFunctionById(instruction.integer(word));
    if (found == nullptr) throw unusual_bytecode();
    return *found;
  };
  switch (instruction.op()) {
    case asBC_CALL:
    case asBC_CALLSYS:
    case asBC_CALLINTF:
    case asBC_Thiscall1: call_function(function(1)); break;
    case asBC_ALLOC: allocate(*instruction.pointer<asITypeInfo>(), function(1 + AS_PTR_SIZE)); break;
    case asBC_CallPtr: call_handle(variable(instruction, 0)); break;
    default: return false;
  }
  return true;
}

Operand Lowering::closure(const asIScriptFunction& function) {
  return machine_.known(writer_.function(index_.code_of(function), globals_), &function);
}

void Lowering::call_function(const asIScriptFunction& function) {
  const std::string_view name = function.GetName();
  if (name == "$dlgte") {
    make_delegate();
  } else if (name == "$beh0") {  // builds a string, or another value type, where it is told to
    const Item destination = machine_.pop();
    machine_.store(destination, construct(function, writer_.nil()));
  } else if (name == "$beh2") {  // destroys one
    machine_.pop();
  } else {
    const asIScriptFunction& callee = is_of_array_template(function) ? array_assignment() : function;
    call(closure(callee), Signature(callee, index_));
  }
}

/// The compiler's own copies call the template's opAssign, so the element type has to come from the operands.
const asIScriptFunction& Lowering::array_assignment() const {
  for (const int words : {0, AS_PTR_SIZE}) {
    const asITypeInfo* type =
        index_.engine().GetTypeInfoById(machine_.type_of(Machine::value_of(machine_.peek(words))));
    if (is_array(type)) return *type->GetMethodByName("opAssign");
  }
  throw unusual_bytecode();
}

void Lowering::call_handle(Operand callee) {
  const asIScriptFunction* like = machine_.callee_like(callee, index_.engine());
  if (like == nullptr) throw unusual_bytecode();
  Signature signature(*like, index_);
  signature.has_object = false;  // a delegate brings its own
  machine_.check_not_null(callee);
  call(callee, signature);
}

void Lowering::pop_arguments(const Signature& signature, std::vector<Operand>& values, std::vector<Item>& outputs) {
  for (const Signature::Argument& argument : signature.arguments) {
    const Item item = machine_.pop();
    if (item.words != argument.words) throw unusual_bytecode();
    if (argument.passing == Passing::any_output) {
      if (item.kind != Item::Kind::variable) throw Unsupported{unusual_entry};
      outputs.push_back(item);
      values.push_back(Machine::value_of(machine_.pop()));
    } else if (argument.passing == Passing::any_input) {
      values.push_back(machine_.load(item));
      machine_.pop();
    } else if (argument.passing == Passing::output) {
      outputs.push_back(item);
      outputs.back().type = argument.type;
      values.push_back(writer_.zero(argument.type));  // the callee sets it before it looks
    } else {
      values.push_back(machine_.read(machine_.load(item), argument.type));
      if (argument.never_null) machine_.check_not_null(values.back());
    }
  }
}

void Lowering::call(Operand callee, const Signature& signature) {
  std::vector<Operand> operands{callee};
  if (signature.has_object) {
    operands.push_back(machine_.load(machine_.pop()));
    machine_.check_not_null(operands.back());
  }
  const Item text = signature.result == Result::text ? machine_.pop() : Item{};
  std::vector<Item> outputs;
  pop_arguments(signature, operands, outputs);
  take_results(writer_.or_raise(PM_OP_CALL, operands), signature, text, outputs);
}

void Lowering::take_results(Operand returned, const Signature& signature, const Item& text,
                            std::span<const Item> outputs) {
  int64_t taken = 0;
  const auto next = [&](int type) {
    const bool packed = signature.returned_values() > 1;
    return machine_.known(packed ? writer_.op(PM_OP_PICK, {returned, writer_.integer(taken++)}) : returned, type);
  };
  switch (signature.result) {
    case Result::none: break;
    case Result::value: machine_.set_register(Item::of(next(signature.result_type))); break;
    case Result::object: machine_.move(machine_.object_register(), next(signature.result_type)); break;
    case Result::text: machine_.store(text, next(signature.result_type)); break;
    case Result::place:
      machine_.set_register({Item::Kind::place, next(asTYPEID_VOID), next(asTYPEID_VOID), signature.result_type});
      break;
  }
  for (const Item& output : outputs) machine_.store(output, next(output.type));
}

/// Takes the constructor's arguments from the stack. The model of a value type's constructor returns the new object.
Operand Lowering::construct(const asIScriptFunction& constructor, Operand object) {
  const Signature signature(constructor, index_);
  std::vector<Operand> operands{closure(constructor), object};
  std::vector<Item> outputs;
  pop_arguments(signature, operands, outputs);
  const Operand returned = writer_.op(PM_OP_CALL, operands);
  take_results(returned, signature, {}, outputs);
  return returned;
}

void Lowering::allocate(const asITypeInfo& type, const asIScriptFunction& constructor) {
  Operand object = writer_.nil();
  if ((type.GetFlags() & asOBJ_SCRIPT_OBJECT) == 0) {
    object = construct(constructor, object);
  } else if (has_destructor(type)) {
    throw Unsupported{std::string("the class '") + type.GetName() + "' has a destructor; remove it"};
  } else {
    object = writer_.op(PM_OP_NEW, {});
    writer_.set(object, Key::type, writer_.integer(type.GetTypeId()));
    for (asUINT i = 0; i < type.GetPropertyCount(); ++i) {
      const char* name = nullptr;
      int member_type = 0;
      type.GetProperty(i, &name, &member_type);
      if (is_primitive(member_type)) writer_.set(object, writer_.string(name), writer_.zero(member_type), member_type);
    }
    construct(constructor, object);
  }
  machine_.store(machine_.pop(), object);
}

void Lowering::make_delegate() {
  const Operand captures = writer_.op(PM_OP_NEW, {});
  const Operand method = Machine::value_of(machine_.pop());
  writer_.set(captures, Key::method, method);
  const Operand receiver = Machine::value_of(machine_.pop());
  machine_.check_not_null(receiver);
  writer_.set(captures, Key::receiver, receiver);
  const Operand delegate = writer_.function(index_.code_of({Subject::Kind::delegate}), captures);
  machine_.move(machine_.object_register(), machine_.known(delegate, machine_.callee_like(method, index_.engine())));
}

}  // namespace polymote::angelscript
