// Where an emitter's columns lie on the GPU. Each is one or two columns of 32-bit words, and those are spread over as
// few buffers as the driver's limit on their size allows.
#pragma once

#include <string>
#include <vector>

#include "runtime/sim/gpu/gpu.hpp"

namespace polymote {

/// The storage bindings. A shader has the three between these to itself.
namespace binding {
enum : uint8_t { counters, upload, heap, first_columns = 4 };
}

/// The first column of words for an array of ParticleBuffer. The ids and the birth times have a low and then a high
/// one.
size_t word_of(GpuLayout layout, size_t array);
/// The arrays that the layout has, in order.
std::vector<size_t> arrays_of(GpuLayout layout);

struct ColumnBuffers {
  /// Throws Error if the limits leave no room for so many rows.
  ColumnBuffers(GpuLayout layout, size_t row_count, const pm_device& limits);

  size_t count() const { return (words + words_a_buffer - 1) / words_a_buffer; }
  size_t bytes_of(size_t buffer) const;
  size_t buffer_of(size_t word) const { return word / words_a_buffer; }
  size_t offset_of(size_t word) const { return word % words_a_buffer * stride * sizeof(uint32_t); }

  size_t words;
  size_t stride;  // rows, rounded up to whole blocks of marks
  size_t words_a_buffer;
  /// Declares the counters and the buffers. It is the same for all capacities that are spread alike.
  std::string glsl;
};

/// Rows whose marks are counted together, as in counters.glsl.
inline constexpr size_t rows_a_block = 1024;

}  // namespace polymote
