// Searches a column of flags, nearly all of which are clear.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace polymote {

/// The first row from `row` on with any of `bits` raised, or `end`.
inline size_t find_flag(const uint8_t* flags, size_t row, size_t end, uint8_t bits = UINT8_MAX) {
  const uint64_t in_each_byte = bits * 0x0101010101010101U;
  for (std::array<uint64_t, 4> words{}; row + sizeof(words) <= end; row += sizeof(words)) {
    std::memcpy(words.data(), flags + row, sizeof(words));
    if (((words[0] | words[1] | words[2] | words[3]) & in_each_byte) != 0) break;
  }
  for (uint64_t word = 0; row + sizeof(word) <= end; row += sizeof(word)) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&word, flags + row, sizeof(word));
    if ((word &= in_each_byte) != 0) return row + std::countr_zero(word) / 8;
  }
  while (row < end && (flags[row] & bits) == 0) ++row;
  return row;
}

}  // namespace polymote
