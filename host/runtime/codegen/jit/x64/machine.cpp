#include "runtime/codegen/jit/x64/machine.hpp"

#include <algorithm>

#include "runtime/compiler/ir/scalar.hpp"

namespace polymote::codegen::x64 {

Traits traits_of(Code code) {
  static constexpr std::array regular{
#define POLYMOTE_TRAITS(mnemonic, shape, latency) Traits{OperandShape::shape, latency},
      POLYMOTE_X86_REGULAR(POLYMOTE_TRAITS)
#undef POLYMOTE_TRAITS
  };
  if (code < Code::move) return regular[static_cast<size_t>(code)];
  switch (code) {
    case Code::narrow: return {OperandShape::unary, 6};
    case Code::move: return {OperandShape::unary, 1};
    case Code::join: return {OperandShape::binary, 2};
    case Code::high_half:
    case Code::fma_f32:
    case Code::fma_f64: return {OperandShape::special, 4};
    case Code::gather: return {OperandShape::special, 20};
    case Code::call: return {OperandShape::special, 60};
    default: return {OperandShape::special, 1};
  }
}

Reg Writer::op(Code code, std::initializer_list<Reg> in, uint64_t immediate) {
  effect(code, in, immediate);
  return routine_.code.back().out = routine_.add_register();
}

void Writer::effect(Code code, std::initializer_list<Reg> in, uint64_t immediate) {
  Instruction instruction{.code = code, .immediate = immediate};
  std::copy(in.begin(), in.end(), instruction.in.begin());
  routine_.code.push_back(instruction);
}

Reg Writer::bits(compiler::Bits value, compiler::Type type) {
  const compiler::Bits pattern = pattern_of(value, type);
  const auto [entry, added] = constants_.try_emplace(pattern);
  if (!added) return entry->second;
  const auto offset = static_cast<uint32_t>(routine_.constants.size() * vector_bytes);
  routine_.constants.push_back({{pattern, pattern, pattern, pattern}});
  return entry->second = routine_.add_register({.kind = Place::constant, .offset = offset});
}

Reg Writer::uniform(uint32_t slot, compiler::Type type) {
  const auto offset = static_cast<uint32_t>(routine_.frame_bytes());
  routine_.uniforms.push_back({slot, type});
  return routine_.add_register({.kind = Place::frame, .offset = offset});
}

Reg Writer::f32(float value) { return bits(compiler::bits_of(value), compiler::Type::f32); }

Reg Writer::f64(double value) { return bits(compiler::bits_of(value)); }

}  // namespace polymote::codegen::x64
