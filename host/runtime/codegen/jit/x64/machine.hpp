// The jit's low-level code: AVX2 instructions on virtual registers, each assigned once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "runtime/codegen/executable.hpp"

/// X(mnemonic, shape, latency in cycles), for the instructions that are encoded by their shape alone.
#define POLYMOTE_X86_REGULAR(X)    \
  X(vaddps, commutative, 3)        \
  X(vaddpd, commutative, 3)        \
  X(vsubps, binary, 3)             \
  X(vsubpd, binary, 3)             \
  X(vmulps, commutative, 3)        \
  X(vmulpd, commutative, 3)        \
  X(vdivps, binary, 11)            \
  X(vdivpd, binary, 13)            \
  X(vminps, binary, 1)             \
  X(vminpd, binary, 1)             \
  X(vmaxps, binary, 1)             \
  X(vmaxpd, binary, 1)             \
  X(vsqrtps, unary, 14)            \
  X(vsqrtpd, unary, 20)            \
  X(vroundps, unary_immediate, 3)  \
  X(vroundpd, unary_immediate, 3)  \
  X(vcmpps, binary_immediate, 2)   \
  X(vcmppd, binary_immediate, 2)   \
  X(vandps, commutative, 1)        \
  X(vandnps, binary, 1)            \
  X(vorps, commutative, 1)         \
  X(vxorps, commutative, 1)        \
  X(vpand, commutative, 1)         \
  X(vpor, commutative, 1)          \
  X(vpxor, commutative, 1)         \
  X(vpaddd, commutative, 1)        \
  X(vpaddq, commutative, 1)        \
  X(vpsubd, binary, 1)             \
  X(vpsubq, binary, 1)             \
  X(vpmulld, commutative, 4)       \
  X(vpmuludq, commutative, 3)      \
  X(vpcmpeqq, commutative, 1)      \
  X(vpcmpgtq, binary, 1)           \
  X(vpslld, shift, 1)              \
  X(vpsllq, shift, 1)              \
  X(vpsrld, shift, 1)              \
  X(vpsrlq, shift, 1)              \
  X(vpsrad, shift, 1)              \
  X(vpsllvd, binary, 1)            \
  X(vpsllvq, binary, 1)            \
  X(vpsrlvd, binary, 1)            \
  X(vpsrlvq, binary, 1)            \
  X(vpsravd, binary, 1)            \
  X(vshufps, binary_immediate, 1)  \
  X(vblendps, binary_immediate, 1) \
  X(vpermpd, unary_immediate, 6)   \
  X(vcvtdq2ps, unary, 3)           \
  X(vcvtps2pd, widening, 5)        \
  X(vcvtdq2pd, widening, 5)        \
  X(vpmovsxdq, widening, 4)

namespace polymote::codegen::x64 {

inline constexpr size_t vector_bytes = 32;
inline constexpr size_t register_count = 16;

/// The contents of one register.
struct alignas(vector_bytes) VectorBits {
  std::array<compiler::Bits, 4> words;
};

/// What generated code finds at its frame pointer. The uniforms follow, a VectorBits each, and then the spilt
/// registers.
struct StackFrame {
  // The lanes in range, as 32-bit masks, as 64-bit masks and as bits.
  alignas(vector_bytes) std::array<int32_t, row_padding> narrow_range;
  std::array<int64_t, row_padding> wide_range;
  uint32_t range_bits;
  uint8_t raised;
  const compiler::Bits* uniforms;
  std::array<VectorBits, 2> exchange;  // temporaries, for cycles of moves and the results of calls
  std::array<VectorBits, register_count> saved;
};

enum class Code : uint8_t {
#define POLYMOTE_ENUMERATE(mnemonic, shape, latency) mnemonic,
  POLYMOTE_X86_REGULAR(POLYMOTE_ENUMERATE)
#undef POLYMOTE_ENUMERATE
      move,
  narrow,     // four float64 to four float32, in the low half
  high_half,  // into the low half
  join,       // (low half, high half)
  blend,      // (if clear, if set, mask)
  fma_f32,    // a * b + c
  fma_f64,
  gather,  // (index) immediate: the table's first slot among the launch's uniforms
  call,    // (x, y) immediate: a function of one or two vectors
  patch,   // (value, mask, x, y) immediate: such a function, called out of line for the rare lanes of the mask

  // These have effects, or no result, and nothing is scheduled across them.
  enter,    // before a loop's `carried` values
  carried,  // (first)
  begin,    // the top of a loop
  leave,    // (mask): leaves the loop unless a lane is set. immediate, here and in `repeat`: whether work follows
  carry,    // (next) immediate: the carried register
  repeat,
  branch_slow,  // (mask, all ones) immediate: whether the mask is inverted. Goes to `slow_path` if a lane is set
  fast_store,   // a `store` between `branch_slow` and `slow_path`
  slow_path,    // the fast path ends here, and the rest is out of line
  store,        // (value) immediate: a register that stands for the place in a column
  flag,         // (32-bit mask) immediate: the bits | the mask's first row << 8
};

enum class OperandShape : uint8_t {
  commutative,
  binary,
  binary_immediate,
  unary,
  unary_immediate,
  widening,
  shift,
  special
};

struct Traits {
  OperandShape shape;
  uint8_t latency;
};
Traits traits_of(Code code);

constexpr bool has_effect(Code code) { return code >= Code::enter; }

/// Where a value is.
struct Place {
  enum Kind : uint8_t { nowhere, ymm, frame, constant, column };

  Kind kind = nowhere;
  uint8_t element_size = 0;   // of a column
  uint16_t column_index = 0;  // of a column
  uint32_t offset = 0;        // bytes, or the number of a register

  bool operator==(const Place&) const = default;
};

constexpr Place in_ymm(uint32_t number) { return {.kind = Place::ymm, .offset = number}; }

using Reg = uint32_t;
inline constexpr Reg no_reg = UINT32_MAX;

struct Instruction {
  Code code = Code::move;
  Reg out = no_reg;
  std::array<Reg, 4> in{no_reg, no_reg, no_reg, no_reg};
  uint64_t immediate = 0;

  std::span<const Reg> operands() const { return {in.begin(), std::ranges::find(in, no_reg)}; }
};

/// The work for one group of rows. Every instruction that has a result dominates all those after it, since a loop's
/// body runs at least once; except those below a loop's exit, which only its carries use.
struct Routine {
  std::vector<Instruction> code;
  std::vector<Place> homes;  // by register. Constants, uniforms and columns have one, and no instruction defines them
  std::vector<VectorBits> constants;
  std::vector<UniformSlot> uniforms;

  size_t frame_bytes() const { return sizeof(StackFrame) + uniforms.size() * vector_bytes; }
  Reg add_register(Place home = {}) {
    homes.push_back(home);
    return static_cast<Reg>(homes.size() - 1);
  }
};

/// Appends to a routine.
class Writer {
 public:
  explicit Writer(Routine& routine) : routine_(routine) {}

  Reg op(Code code, std::initializer_list<Reg> in, uint64_t immediate = 0);
  void effect(Code code, std::initializer_list<Reg> in = {}, uint64_t immediate = 0);

  Reg bits(compiler::Bits value, compiler::Type type = compiler::Type::i64);
  Reg uniform(uint32_t slot, compiler::Type type);
  Reg f32(float value);
  Reg f64(double value);

 private:
  Routine& routine_;
  std::map<compiler::Bits, Reg> constants_;
};

/// An instruction whose registers have been allocated.
struct Placed {
  Code code = Code::move;
  Place out;
  std::array<Place, 4> in;
  uint64_t immediate = 0;
};

struct Allocation {
  std::vector<Placed> code;
  size_t frame_bytes = 0;
};

/// Instruction selection, for a group of 8 or 16 rows.
Routine lower(const compiler::Kernel& kernel, size_t group_rows);

/// Drops unused instructions, and orders the rest so that independent chains overlap within the registers there are.
void schedule(Routine& routine);

/// Register allocation. Spill slots follow the routine's own part of the frame.
Allocation allocate(const Routine& routine);

/// Generated code runs whole groups, from `row` until it reaches `end`.
using Entry = void (*)(StackFrame* frame, const VectorBits* constants, void* const* columns, size_t row, size_t end,
                       uint8_t* flags);

/// Position-independent code for an Entry.
std::vector<uint8_t> encode(const Allocation& allocation, size_t group_rows);

}  // namespace polymote::codegen::x64
