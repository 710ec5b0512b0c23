// Lowers a function's bytecode to a graph, one instruction after another.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "front_end/index.hpp"
#include "front_end/lowering/arithmetic.hpp"
#include "front_end/lowering/lines.hpp"
#include "front_end/lowering/machine.hpp"
#include "front_end/signature.hpp"
#include "front_end/writer.hpp"
#include "vm/bytecode.hpp"

namespace polymote::angelscript {

class Lowering {
 public:
  /// Throws Unsupported for a signature that no graph can have.
  Lowering(Writer& writer, const Index& index, LineFinder& lines, asIScriptFunction& function);

  /// Gives the constants that it wrote as raw bits, since bytecode does not say what type they have.
  std::vector<Operand> run() &&;

 private:
  using Block = std::pair<uint32_t, Machine::State>;

  // lower_control.cpp
  void find_jump_targets();
  void lower_block(uint32_t position);
  /// False at the end of a block.
  bool lower(const Instruction& instruction);
  void lower_jump(const Instruction& instruction);
  void lower_switch(const Instruction& instruction);
  Writer::Label block_at(uint32_t position);
  bool register_is_read(uint32_t position) const;
  Operand test(asEBCInstr op);

  // lower_values.cpp. These give false for an instruction that is not of their kind.
  bool lower_copy(const Instruction& instruction);
  bool lower_pointer(const Instruction& instruction);
  bool lower_handle(const Instruction& instruction);
  bool lower_comparison(const Instruction& instruction);
  void lower_arithmetic(const Instruction& instruction, Arithmetic arithmetic);
  void compare(Operand left, Operand right, int type);
  Operand variable(const Instruction& instruction, size_t index) {
    return machine_.variable(instruction.short_at(index));
  }
  Operand raw_bits(int64_t bits);
  Item global_pointer(const Instruction& instruction);
  Item member_pointer(Operand object, const Instruction& instruction);
  void store_handle(const Item& pointer, Operand handle);

  // lower_calls.cpp
  void bind_parameters();
  bool lower_call(const Instruction& instruction);
  void call_function(const asIScriptFunction& function);
  void call(Operand callee, const Signature& signature);
  void take_results(Operand returned, const Signature& signature, const Item& text, std::span<const Item> outputs);
  Operand construct(const asIScriptFunction& constructor, Operand object);
  void allocate(const asITypeInfo& type, const asIScriptFunction& constructor);
  void make_delegate();
  void pop_arguments(const Signature& signature, std::vector<Operand>& values, std::vector<Item>& outputs);
  Operand closure(const asIScriptFunction& function);
  void call_handle(Operand callee);
  const asIScriptFunction& array_assignment() const;
  void lower_return();

  Writer& writer_;
  const Index& index_;
  LineFinder& lines_;
  asIScriptFunction& function_;
  Signature signature_;
  std::span<const asDWORD> code_;
  Machine machine_;
  Operand globals_;
  Operand text_result_ = PM_NONE;
  std::vector<bool> is_jump_target_;
  std::map<Block, Writer::Label> blocks_;
  std::vector<const std::pair<const Block, Writer::Label>*> pending_;
  std::vector<Operand> raw_constants_;
};

/// The graph's constants, with each of `raw` made a float or a boolean if all its uses convert it to one.
///
/// The graph means the same either way. But the 0 of `double sum = 0` would otherwise stay an integer until it is
/// used, and the host would have to carry two kinds of value round the loop that follows.
std::vector<pm_term> with_typed_constants(const pm_graph& graph, std::span<const Operand> raw);

}  // namespace polymote::angelscript
