// A kernel made ready to run on the CPU, and the back ends that make one.
#pragma once

#include <memory>

#include "runtime/compiler/ir/ir.hpp"

namespace polymote::codegen {

/// A back end may read and write columns up to the next multiple of this many rows, and leave anything there.
inline constexpr size_t row_padding = 16;

struct Launch {
  void* const* columns = nullptr;  // each at the first row, aligned only to its element
  const compiler::Bits* uniforms = nullptr;
  uint8_t* flags = nullptr;  // one a row
  size_t count = 0;
};

/// A uniform that a back end broadcasts to all lanes before a launch.
struct UniformSlot {
  uint32_t slot;
  compiler::Type type;
};

/// The 64 bits that, repeated, put a value in every lane.
constexpr compiler::Bits pattern_of(compiler::Bits bits, compiler::Type type) {
  return compiler::size_of(type) == 4 ? bits << 32 | static_cast<uint32_t>(bits) : bits;
}

/// Adding this to a small whole number leaves the number in the low bits of the sum.
inline constexpr double small_bias = 0x1.8p52;

class Executable {
 public:
  virtual ~Executable() = default;

  /// Runs the kernel over the rows, and gives the OR of the flags that it raised. Allocates nothing. Several threads
  /// may run one executable at once.
  virtual uint8_t run(const Launch& launch) const noexcept = 0;
};

/// The `vector` tier: a portable SIMD interpreter over blocks of rows.
std::unique_ptr<Executable> compile_vector(const compiler::Kernel& kernel);

/// Whether this processor has AVX2 and FMA, and this process may map executable memory.
bool jit_available();

/// The `jit` tier: AVX2 machine code. Needs `jit_available()`. Throws Error if the system refuses the memory.
std::unique_ptr<Executable> compile_jit(const compiler::Kernel& kernel);

}  // namespace polymote::codegen
