#include "front_end/lowering/machine.hpp"

#include <utility>

namespace polymote::angelscript {

Unsupported unusual_bytecode() { return {"this expression cannot be compiled; split it into simpler statements"}; }

void Machine::restore(State state) {
  state_ = std::move(state);
  facts_.clear();
}

Operand Machine::variable(int offset) {
  if (!variables_.contains(offset)) bind(offset, writer_.slot(), asTYPEID_VOID);
  return variables_[offset];
}

void Machine::bind(int offset, Operand slot, int type) {
  variables_[offset] = slot;
  object_facts_[slot].type = is_primitive(type) ? asTYPEID_VOID : type;
}

Item Machine::pointer_in(Operand slot) const {
  return references_.contains(slot) ? Item{Item::Kind::variable, slot} : Item::of(slot);
}

void Machine::move(Operand slot, Operand value) {
  if (slot == value) return;
  writer_.emit(PM_OP_MOVE, slot, {value});
  note(slot, facts_of(value));
}

Machine::Facts Machine::facts_of(Operand value) const {
  Facts facts = value >= 0 && value < std::ssize(facts_) ? facts_[static_cast<size_t>(value)] : Facts{};
  if (const auto lasting = object_facts_.find(value); lasting != object_facts_.end() && facts.type == asTYPEID_VOID) {
    facts.type = lasting->second.type;
    facts.like = lasting->second.like;
  }
  facts.not_null = facts.not_null || never_null_.contains(value);
  return facts;
}

Operand Machine::note(Operand slot, Facts facts) {
  if (slot < 0) return slot;
  if (slot >= std::ssize(facts_)) facts_.resize(static_cast<size_t>(slot) + 1);
  facts_[static_cast<size_t>(slot)] = facts;
  if (!is_primitive(facts.type) || facts.like != nullptr) {
    if (const auto lasting = object_facts_.find(slot); lasting != object_facts_.end()) lasting->second = facts;
  }
  return slot;
}

Operand Machine::known(Operand slot, int type) { return note(slot, {type}); }

Operand Machine::known(Operand slot, const asIScriptFunction* like) { return note(slot, {asTYPEID_VOID, like, true}); }

const asIScriptFunction* Machine::callee_like(Operand slot, const asIScriptEngine& engine) const {
  const Facts facts = facts_of(slot);
  if (facts.like != nullptr || !is_handle(facts.type)) return facts.like;
  return engine.GetTypeInfoById(facts.type)->GetFuncdefSignature();
}

void Machine::check_not_null(Operand value) {
  Facts facts = facts_of(value);
  if (std::exchange(facts.not_null, true)) return;
  writer_.bail_if(writer_.is(value, PM_TERM_NIL));
  note(value, facts);
}

void Machine::recycle() {
  for (const Operand slot : writer_.recycle()) known(slot, asTYPEID_VOID);
}

Operand Machine::stack_slots(size_t position) {
  while (stack_slots_.size() <= position) stack_slots_.push_back(writer_.slot(2));
  return stack_slots_[position];
}

/// Copies what the item depends on to its own two slots: the originals may change, and paths that meet must agree.
Item Machine::copied_to(Item item, Operand slots) {
  if (item.kind != Item::Kind::value && item.kind != Item::Kind::place) return item;
  if (!never_null_.contains(item.first) || item.kind == Item::Kind::value) {
    move(slots, std::exchange(item.first, slots));
  }
  if (item.second >= 0) move(slots + 1, std::exchange(item.second, slots + 1));
  return item;
}

void Machine::push(Item item) { state_.stack.push_back(copied_to(item, stack_slots(state_.stack.size()))); }

Item Machine::pop() {
  const Item top = peek();
  state_.stack.pop_back();
  return top;
}

size_t Machine::position_of(int words) const {
  size_t above = state_.stack.size();
  for (; above > 0 && words > 0; --above) words -= state_.stack[above - 1].words;
  if (above == 0 || words != 0) throw unusual_bytecode();
  return above - 1;
}

void Machine::replace(int words, Item item) {
  const size_t position = position_of(words);
  state_.stack[position] = copied_to(item, stack_slots(position));
}

void Machine::set_register(Item item) { state_.value_register = copied_to(item, register_slots_); }

Operand Machine::load(const Item& item) {
  switch (item.kind) {
    case Item::Kind::value:
    case Item::Kind::variable:
    case Item::Kind::constant: return item.first;
    case Item::Kind::place: return known(writer_.get(item.first, item.second, item.type), item.type);
    default: throw unusual_bytecode();
  }
}

void Machine::store(const Item& pointer, Operand value) {
  if (pointer.kind == Item::Kind::variable) {
    move(pointer.first, value);
  } else if (pointer.kind == Item::Kind::place) {
    writer_.set(pointer.first, pointer.second, read(value, pointer.type), pointer.type);
  } else {
    throw unusual_bytecode();
  }
}

Operand Machine::value_of(const Item& item) {
  if (item.kind != Item::Kind::value) throw unusual_bytecode();
  return item.first;
}

}  // namespace polymote::angelscript
