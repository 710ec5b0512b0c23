#include "runtime/draw/radix_sort.hpp"

#include <array>
#include <utility>

namespace polymote::drawing {

std::span<const uint32_t> RadixSort::places(std::span<const uint32_t> keys, std::span<const uint32_t> ties) {
  if (keys.empty()) return {};
  if (places_.size() < keys.size()) {
    rows_.resize(keys.size());
    places_.resize(keys.size());
    items_.resize(keys.size());
    scratch_.resize(keys.size());
  }
  const auto sort_by = [&](std::span<const uint32_t> these, auto row_at, auto store) {
    // Wide digits save a pass, but have more counters to clear and add up than a small emitter has rows.
    constexpr size_t many = 4096;
    these.size() < many ? sort<8>(these, row_at, store) : sort<wide_digit_bits>(these, row_at, store);
  };
  const auto unsorted = [](size_t index) { return static_cast<uint32_t>(index); };
  const auto store_place = [places = places_.data()](uint32_t place, uint32_t row) { places[row] = place; };
  uint32_t* const rows = rows_.data();
  if (ties.empty()) {
    sort_by(keys, unsorted, store_place);
  } else {
    sort_by(ties, unsorted, [=](uint32_t place, uint32_t row) { rows[place] = row; });
    sort_by(
        keys, [=](size_t index) { return rows[index]; }, store_place);
  }
  return {places_.data(), keys.size()};
}

template <unsigned digit_bits, class RowAt, class Store>
void RadixSort::sort(std::span<const uint32_t> keys, RowAt row_at, Store store) {
  constexpr unsigned key_bits = 32;
  constexpr unsigned digits = (key_bits + digit_bits - 1) / digit_bits;
  constexpr uint32_t mask = (1U << digit_bits) - 1;

  std::array<std::array<uint32_t, mask + 1>, digits> counts{};
  for (const uint32_t key : keys) {
#pragma GCC unroll 4
    for (unsigned digit = 0; digit < digits; ++digit) ++counts[digit][key >> (digit * digit_bits) & mask];
  }
  // A digit that all the keys share needs no pass.
  std::array<unsigned, digits> needed{};
  size_t passes = 0;
  for (unsigned digit = 0; digit < digits; ++digit) {
    if (counts[digit][keys[0] >> (digit * digit_bits) & mask] != keys.size()) needed[passes++] = digit;
  }

  const auto scatter = [&](unsigned digit, auto item_at, auto put) {
    auto& next_place = counts[digit];
    uint32_t before = 0;
    for (uint32_t& each : next_place) each = std::exchange(before, before + each);
    const unsigned shift = key_bits + digit * digit_bits;
    for (size_t i = 0; i < keys.size(); ++i) {
      const uint64_t item = item_at(i);
      put(next_place[item >> shift & mask]++, item);
    }
  };
  uint64_t* from = scratch_.data();
  uint64_t* to = items_.data();
  const auto given = [&](size_t i) { return uint64_t{keys[row_at(i)]} << key_bits | row_at(i); };
  const auto stored = [&](size_t i) { return from[i]; };
  const auto keep = [&](uint32_t place, uint64_t item) { to[place] = item; };
  const auto finish = [&](uint32_t place, uint64_t item) { store(place, static_cast<uint32_t>(item)); };
  if (passes <= 1) return scatter(needed[0], given, finish);
  for (size_t pass = 0; pass + 1 < passes; ++pass, std::swap(from, to)) {
    pass == 0 ? scatter(needed[0], given, keep) : scatter(needed[pass], stored, keep);
  }
  scatter(needed[passes - 1], stored, finish);
}

}  // namespace polymote::drawing
