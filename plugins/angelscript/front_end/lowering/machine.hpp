// The state of AngelScript's virtual machine while a function is lowered.
//
// Numbers and objects live in the graph's slots. What the stack and the value register hold is known here, so a
// pointer is only a note of where it points, and costs nothing in the graph.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "front_end/writer.hpp"

namespace polymote::angelscript {

/// What an entry of the stack, or the value register, holds.
struct Item {
  enum class Kind : uint8_t {
    nothing,
    value,     // `first`: a number, an object or a function
    offset,    // the offset of the variable `first`, to be replaced just before a call
    variable,  // a pointer to the variable `first`
    place,     // a pointer to what the object or record `first` has under the key `second`
    constant,  // a pointer to the constant `first`
    order,     // the result of comparing `first` with `second`
    identity,  // the same where only equality has a meaning: `first` says whether they are equal
  };
  Kind kind = Kind::nothing;
  Operand first = PM_NONE;
  Operand second = PM_NONE;
  int type = asTYPEID_VOID;  // of what a pointer points at, where that is known
  int words = AS_PTR_SIZE;   // that it takes on the stack

  static Item of(Operand value, int words = AS_PTR_SIZE) { return {Kind::value, value, PM_NONE, asTYPEID_VOID, words}; }
  auto operator<=>(const Item&) const = default;
};

class Machine {
 public:
  /// All that two paths must agree on to share the code that follows.
  struct State {
    std::vector<Item> stack;
    Item value_register;

    auto operator<=>(const State&) const = default;
  };

  explicit Machine(Writer& writer)
      : writer_(writer), register_slots_(writer.slot(2)), object_register_(writer.slot()) {}

  const State& state() const { return state_; }
  /// Starts a block, where nothing more is known of the slots.
  void restore(State state);

  /// The slot of the variable at this offset in the frame.
  Operand variable(int offset);
  void bind(int offset, Operand slot, int type);
  /// Notes that a parameter is a pointer, though its slot holds what it points at.
  void mark_reference(Operand slot) { references_.insert(slot); }
  /// For slots that hold one object all through the function.
  void mark_never_null(Operand slot) { never_null_.insert(slot); }
  /// The pointer that a variable holds.
  Item pointer_in(Operand slot) const;
  Operand object_register() const { return object_register_; }

  /// Copies a value, with what is known of it.
  void move(Operand slot, Operand value);
  /// Notes the type of a value that has just been computed, and gives it back.
  Operand known(Operand slot, int type);
  Operand known(Operand slot, const asIScriptFunction* like);
  /// Void if it is not known.
  int type_of(Operand slot) const { return facts_of(slot).type; }
  bool is_known(Operand slot, int type) const { return type_of(slot) == type; }
  /// A function with the parameters and result of the one that a slot holds, or null.
  const asIScriptFunction* callee_like(Operand slot, const asIScriptEngine& engine) const;
  /// A value as the type that an instruction takes it for.
  Operand read(Operand value, int type) { return is_known(value, type) ? value : writer_.typed(value, type); }
  void check_not_null(Operand value);
  /// Ends an instruction: frees the scratch slots, and forgets what they held.
  void recycle();

  void push(Item item);
  /// Its slots are good until the next push.
  Item pop();
  /// The entry that starts this many words from the top, and a way to change it.
  const Item& peek(int words = 0) const { return state_.stack[position_of(words)]; }
  void replace(int words, Item item);

  const Item& value_register() const { return state_.value_register; }
  void set_register(Item item);

  /// The value itself, or what a pointer points at. An object's address and the object are one thing here.
  Operand load(const Item& item);
  void store(const Item& pointer, Operand value);
  /// The value of an item that must not be a pointer to a number.
  static Operand value_of(const Item& item);

 private:
  struct Facts {
    int type = asTYPEID_VOID;
    const asIScriptFunction* like = nullptr;
    bool not_null = false;
  };

  Facts facts_of(Operand value) const;
  Operand note(Operand slot, Facts facts);
  size_t position_of(int words) const;
  Item copied_to(Item item, Operand slots);
  Operand stack_slots(size_t position);

  Writer& writer_;
  State state_;
  Operand register_slots_;
  Operand object_register_;
  std::vector<Operand> stack_slots_;  // the first of two for each position
  std::map<int, Operand> variables_;
  std::set<Operand> references_;
  std::set<Operand> never_null_;
  std::vector<Facts> facts_;  // by slot, within the current block
  // By slot, for every variable. One that holds objects or handles has one type all through a function, which bytecode
  // does not name, though some calls need it.
  std::map<Operand, Facts> object_facts_;
};

/// For bytecode of a shape that AngelScript's compiler is not known to make.
Unsupported unusual_bytecode();

}  // namespace polymote::angelscript
