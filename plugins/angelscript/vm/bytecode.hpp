// Decodes AngelScript's bytecode.
#pragma once

#include <cstdint>
#include <span>

#include "vm/runtime.hpp"

namespace polymote::angelscript {

static_assert(AS_PTR_SIZE == 2, "the bytecode of 32-bit builds is laid out differently");

/// One instruction. It starts with an opcode and up to three 16-bit arguments; wider ones start on a 32-bit word.
class Instruction {
 public:
  Instruction(std::span<const asDWORD> code, uint32_t position) : words_(&code[position]), position_(position) {}

  asEBCInstr op() const { return static_cast<asEBCInstr>(read<asBYTE>(0)); }
  uint32_t position() const { return position_; }
  uint32_t next() const { return position_ + static_cast<uint32_t>(asBCTypeSize[asBCInfo[op()].type]); }
  uint32_t jump_target() const { return next() + static_cast<uint32_t>(integer()); }

  /// The 16-bit argument of this index; usually a variable's offset in the frame.
  int short_at(size_t index) const { return read<int16_t>(2 + 2 * index); }
  int32_t integer(size_t word = 1) const { return read<int32_t>(4 * word); }
  int64_t long_integer() const { return read<int64_t>(4); }
  template <class T = void>
  T* pointer() const {
    return static_cast<T*>(read<void*>(4));
  }

 private:
  template <class T>
  T read(size_t byte) const {
    return angelscript::read<T>(reinterpret_cast<const char*>(words_) + byte);
  }

  const asDWORD* words_;
  uint32_t position_;
};

/// Empty for a function that is not written in the script.
inline std::span<const asDWORD> bytecode_of(asIScriptFunction& function) {
  asUINT length = 0;
  const asDWORD* words = function.GetByteCode(&length);
  return {words, words == nullptr ? 0 : length};
}

/// The factories of a class, and a constructor that it did not declare, have no line of their own.
inline bool is_generated(const asIScriptFunction& function) {
  const asITypeInfo* made = function.GetEngine()->GetTypeInfoById(function.GetReturnTypeId());
  for (asUINT i = 0; made != nullptr && i < made->GetFactoryCount(); ++i) {
    if (made->GetFactoryByIndex(i) == &function) return true;
  }
  return file_of(function) == nullptr;
}

template <class Visit>
void for_each_instruction(std::span<const asDWORD> code, Visit visit) {
  for (uint32_t at = 0; at < code.size(); at = Instruction(code, at).next()) visit(Instruction(code, at));
}

/// A property of a class or record, as bytecode names it.
struct Member {
  int owner = asTYPEID_VOID;
  int offset = 0;

  auto operator<=>(const Member&) const = default;
};

/// The member whose address an instruction takes; its owner is void for any other instruction.
inline Member member_of(const Instruction& instruction) {
  switch (instruction.op()) {
    case asBC_ADDSi:
    case asBC_LoadThisR: return {without_handle(instruction.integer()), instruction.short_at(0)};
    case asBC_LoadRObjR:
    case asBC_LoadVObjR: return {without_handle(instruction.integer(2)), instruction.short_at(1)};
    default: return {};
  }
}

inline bool is_branch(asEBCInstr op) {
  return (op >= asBC_JZ && op <= asBC_JNP) || op == asBC_JLowZ || op == asBC_JLowNZ;
}

/// Whether it changes the value that the register points at.
inline bool writes_through_register(asEBCInstr op) {
  return (op >= asBC_INCi16 && op <= asBC_DECd) || (op >= asBC_WRTV1 && op <= asBC_WRTV8) || op == asBC_INCi64 ||
         op == asBC_DECi64;
}

}  // namespace polymote::angelscript
