#include "runtime/sim/gpu/column_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/diagnostic.hpp"
#include "runtime/sim/rows/particle_buffer.hpp"
#include "simulation/shaders.hpp"

namespace polymote {
namespace {

static_assert(internal::trail < 32, "GpuLayout has a bit for each column before it");

bool has_internal(GpuLayout layout, size_t which) { return (layout.internals >> which & 1U) != 0; }

size_t max_column_rows(size_t words, const pm_device& limits) {
  const size_t buffers = limits.max_bindings - binding::first_columns;
  const size_t words_a_buffer = (words + buffers - 1) / buffers;
  const size_t side = std::min<size_t>(limits.max_groups, UINT16_MAX);
  const size_t rows =
      std::min(limits.max_buffer_bytes / sizeof(uint32_t) / words_a_buffer, side * side * gpu_group_size);
  return rows / rows_a_block * rows_a_block;
}

std::string macros_for(GpuLayout layout, const ColumnBuffers& buffers) {
  std::string each;
  for (size_t word = 0; word < buffers.words; ++word) each += fmt::format(" action({}u)", word);
  std::string text =
      fmt::format("#define WORDS {}\n#define BUFFERS {}\n#define WORDS_A_BUFFER {}u\n#define EACH_WORD(action){}\n",
                  buffers.words, buffers.count(), buffers.words_a_buffer, each);
  text += fmt::format("#define ID {}u\n#define BIRTH {}u\n", word_of(layout, layout.floats),
                      word_of(layout, layout.floats + 1));
  if (layout.rotation != 0) text += fmt::format("#define ROTATION {}u\n", layout.rotation);
  const auto define = [&](const char* name, size_t which) {
    if (has_internal(layout, which))
      text += fmt::format("#define {} {}u\n", name, word_of(layout, layout.floats + 2 + which));
  };
  define("PREVIOUS", internal::previous);
  define("PREVIOUS_ROTATION", internal::previous_rotation);
  define("HEADING", internal::heading);
  define("AXES", internal::axes);
  return text;
}

}  // namespace

size_t word_of(GpuLayout layout, size_t array) {
  if (array < layout.floats + 2) return array + (array > layout.floats ? 1 : 0);
  return layout.floats + 4 + std::popcount(layout.internals & ((1U << (array - layout.floats - 2)) - 1));
}

std::vector<size_t> arrays_of(GpuLayout layout) {
  const size_t first_internal = layout.floats + 2;
  std::vector<size_t> arrays;
  for (size_t array = 0; array < first_internal + internal::trail; ++array) {
    if (array < first_internal || has_internal(layout, array - first_internal)) arrays.push_back(array);
  }
  return arrays;
}

ColumnBuffers::ColumnBuffers(GpuLayout layout, size_t row_count, const pm_device& limits)
    : words(word_of(layout, layout.floats + 2 + internal::trail)),
      stride((std::max<size_t>(row_count, 1) + rows_a_block - 1) / rows_a_block * rows_a_block),
      words_a_buffer(std::min(words, limits.max_buffer_bytes / sizeof(uint32_t) / stride)) {
  if (const size_t most = max_column_rows(words, limits); row_count > most) {
    throw Error({}, fmt::format("this OpenGL driver's buffers hold {} such particles, not {}; lower the capacity", most,
                                row_count));
  }
  glsl = fmt::format("{}\n{}\n{}\n", macros_for(layout, *this), simulation::shaders::counters_glsl,
                     simulation::shaders::columns_glsl);
}

size_t ColumnBuffers::bytes_of(size_t buffer) const {
  return std::min(words_a_buffer, words - buffer * words_a_buffer) * stride * sizeof(uint32_t);
}

}  // namespace polymote
