#include "runtime/codegen/jit/x64/machine.hpp"

#include <algorithm>

#include "runtime/compiler/ir/scalar.hpp"

namespace polymote::codegen::x64 {

Traits traits_of(Code code) {
  static constexpr std::array regular{
#define POLYMOTE_TRAITS(mnemonic, shape, latency) Traits{Shape::shape, latency},
      POLYMOTE_X86_REGULAR(POLYMOTE_TRAITS)
#undef POLYMOTE_TRAITS
  };
  if (code < Code::move) return regular[static_cast<size_t>(code)];
  switch (code) {
    case Code::narrow: return {Shape::unary, 6};
    case Code::move: return {Shape::unary, 1};
    case Code::join: return {Shape::binary, 2};
    case Code::high_half:
    case Code::fma_f32:
    case Code::fma_f64: return {Shape::special, 4};
    case Code::gather: return {Shape::special, 20};
    case Code::call: return {Shape::special, 60};
    default: return {Shape::special, 1};
  }
}

Place Pool::constant(compiler::Bits pattern) {
  const auto [entry, added] = constant_indices_.try_emplace(pattern, constants_.size());
  if (added) constants_.push_back({{pattern, pattern, pattern, pattern}});
  return {.kind = Place::constant, .offset = static_cast<uint32_t>(entry->second * vector_bytes)};
}

Place Pool::uniform(uint32_t slot, compiler::Type type) {
  const auto [entry, added] = uniform_indices_.try_emplace({slot, type}, uniforms_.size());
  if (added) uniforms_.push_back({slot, type});
  return {.kind = Place::frame, .offset = static_cast<uint32_t>(sizeof(Frame) + entry->second * vector_bytes)};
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
  const auto [entry, added] = constants_.try_emplace(pattern_of(value, type));
  if (added) entry->second = routine_.add_register(pool_.constant(entry->first));
  return entry->second;
}

Reg Writer::f32(float value) { return bits(compiler::bits_of(value), compiler::Type::f32); }

Reg Writer::f64(double value) { return bits(compiler::bits_of(value)); }

}  // namespace polymote::codegen::x64
