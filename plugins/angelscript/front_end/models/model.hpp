// Writes models: the graphs of functions that have no bytecode. signature.hpp says what they take and return.
#pragma once

#include <initializer_list>
#include <string_view>

#include "front_end/index.hpp"
#include "front_end/writer.hpp"

namespace polymote::angelscript {

/// The slot of a method's object.
inline constexpr Operand self_slot = 0;

/// What models have in common: calls, and making and assigning values of any type.
class Model {
 public:
  Model(Writer& writer, const Index& index) : writer_(writer), index_(index), globals_(writer.op(PM_OP_CAPTURES, {})) {}

  Writer& writer() const { return writer_; }
  const Index& index() const { return index_; }

  Operand call(uint64_t code, std::span<const Operand> arguments);
  Operand call(uint64_t code, std::initializer_list<Operand> arguments) {
    return call(code, std::span(arguments.begin(), arguments.size()));
  }

  /// What an array's new element holds. Throws Unsupported.
  Operand default_value(int type);
  /// Numbers and handles replace what the object has under the key. An object there is assigned to, and stays.
  void assign(Operand object, Operand key, Operand value, int type);

 private:
  Writer& writer_;
  const Index& index_;
  Operand globals_;
};

/// Writes a library function's model, or that of the choice among a virtual method's implementations.
/// Throws Unsupported.
void write_model(Model& model, const asIScriptFunction& function);
void write_copy_model(Model& model, const asITypeInfo& type);
void write_delegate_model(Writer& writer);

// The parts of write_model. Each gives false, having written nothing, for a function that it has no model of.
bool write_array_model(Model& model, const asIScriptFunction& function, const asITypeInfo& array);
bool write_string_model(Writer& w, const asIScriptFunction& function, const Index& index);
bool write_dictionary_model(Writer& w, const asIScriptFunction& function, const Index& index);
bool write_maths_model(Writer& w, const asIScriptFunction& function, const Bindings& bindings);

/// Whether a library function makes an object, from arguments or from an initialiser list.
inline bool is_factory(std::string_view name) {
  return name == "$fact" || name == "$beh3" || name == "$list" || name == "$beh4";
}

}  // namespace polymote::angelscript
