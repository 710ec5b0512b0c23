#include "gl/gpu/banks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/diagnostic.hpp"
#include "gl/gpu/commands.hpp"
#include "render/shaders.hpp"

namespace polymote::render::gpu {
namespace {

size_t most_rows(size_t words, const Limits& limits) {
  const size_t banks = limits.bindings - binding::first_bank;
  const size_t words_a_bank = (words + banks - 1) / banks;
  const size_t side = std::min<size_t>(limits.groups, UINT16_MAX);
  const size_t rows = std::min(limits.buffer_bytes / sizeof(uint32_t) / words_a_bank, side * side * group_size);
  return rows / block_rows * block_rows;
}

std::string macros_for(GpuLayout layout, const Banks& banks) {
  std::string each;
  for (size_t word = 0; word < banks.words; ++word) each += fmt::format(" action({}u)", word);
  std::string text =
      fmt::format("#define WORDS {}\n#define BANKS {}\n#define WORDS_A_BANK {}u\n#define EACH_WORD(action){}\n",
                  banks.words, banks.count(), banks.words_a_bank, each);
  text += fmt::format("#define ID {}u\n#define BIRTH {}u\n", word_of(layout, layout.floats),
                      word_of(layout, layout.floats + 1));
  if (layout.history) text += fmt::format("#define HISTORY {}u\n", word_of(layout, layout.floats + 2));
  return text;
}

}  // namespace

size_t word_of(GpuLayout layout, size_t array) {
  return array + std::min<size_t>(array - std::min(array, layout.floats), 2);
}

size_t array_count(GpuLayout layout) { return layout.floats + 2 + (layout.history ? interpolated_fields.size() : 0); }

Banks::Banks(GpuLayout layout, size_t row_count, const Limits& limits)
    : words(word_of(layout, array_count(layout))),
      stride((std::max<size_t>(row_count, 1) + block_rows - 1) / block_rows * block_rows),
      words_a_bank(std::min(words, limits.buffer_bytes / sizeof(uint32_t) / stride)) {
  if (const size_t most = most_rows(words, limits); row_count > most) {
    throw Error({}, fmt::format("this OpenGL driver's buffers hold {} such particles, not {}; lower the capacity", most,
                                row_count));
  }
  glsl = fmt::format("{}\n{}\n{}\n", macros_for(layout, *this), shaders::ledger_glsl, shaders::banks_glsl);
}

size_t Banks::bytes_of(size_t bank) const {
  return std::min(words_a_bank, words - bank * words_a_bank) * stride * sizeof(uint32_t);
}

}  // namespace polymote::render::gpu
