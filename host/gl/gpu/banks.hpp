// Where an emitter's columns lie on the GPU. Each is one or two columns of 32-bit words, and those are dealt to as few
// buffers as the driver's limit on their size allows.
#pragma once

#include <string>

#include "gl/gpu/open.hpp"

namespace polymote::render::gpu {

/// The storage bindings. A shader has the three between these to itself.
namespace binding {
enum : uint8_t { ledger, upload, first_bank = 4 };
}

/// The first column of words for an array of ParticleBuffer. The ids and the birth times have a low and then a high
/// one.
size_t word_of(GpuLayout layout, size_t array);
/// The arrays that the layout has are those below this.
size_t array_count(GpuLayout layout);

struct Banks {
  /// Throws Error if the limits leave no room for so many rows.
  Banks(GpuLayout layout, size_t row_count, const Limits& limits);

  size_t count() const { return (words + words_a_bank - 1) / words_a_bank; }
  size_t bytes_of(size_t bank) const;
  size_t bank_of(size_t word) const { return word / words_a_bank; }
  size_t offset_of(size_t word) const { return word % words_a_bank * stride * sizeof(uint32_t); }

  size_t words;
  size_t stride;  // rows, rounded up to whole blocks of marks
  size_t words_a_bank;
  /// Declares the ledger and the banks. It is the same for all capacities that are dealt alike.
  std::string glsl;
};

/// Rows whose marks are counted together, as in ledger.glsl.
inline constexpr size_t block_rows = 1024;

}  // namespace polymote::render::gpu
