#include "gl/order.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <type_traits>
#include <utility>

namespace polymote::render {
namespace {

constexpr size_t cache_line = 64;

}  // namespace

void Order::reset(uint32_t first, size_t count) {
  first_ = first;
  count_ = count;
  if (const size_t room = count + cache_line / sizeof(uint32_t); rows_.size() < room) {
    rows_.resize(room);
    items_.resize(room);
    spare_.resize(room);
  }
  std::iota(rows_.data(), rows_.data() + count, first);
}

void Order::sort_by(const uint32_t* keys) {
  // Wide digits save a pass, but have more counters to clear and add up than a small emitter has rows.
  constexpr size_t many = 4096;
  if (count_ > 1) count_ < many ? radix_sort<8>(keys) : radix_sort<wide_digit_bits>(keys);
}

template <unsigned digit_bits>
void Order::radix_sort(const uint32_t* keys) {
  constexpr unsigned key_bits = 32;
  constexpr unsigned digits = (key_bits + digit_bits - 1) / digit_bits;
  constexpr uint32_t mask = (1U << digit_bits) - 1;
  const size_t count = count_;
  const uint32_t first = first_;
  uint32_t* const rows = rows_.data();

  std::array<std::array<uint32_t, mask + 1>, digits> places{};
  for (size_t i = 0; i < count; ++i) {
    const uint32_t key = keys[i];
#pragma GCC unroll 4
    for (unsigned digit = 0; digit < digits; ++digit) ++places[digit][key >> (digit * digit_bits) & mask];
  }
  // A digit that all the keys share needs no pass.
  std::array<unsigned, digits> needed{};
  size_t passes = 0;
  for (unsigned digit = 0; digit < digits; ++digit) {
    if (places[digit][keys[0] >> (digit * digit_bits) & mask] != count) needed[passes++] = digit;
  }
  if (passes == 0) return;

  const auto scatter = [&](unsigned digit, auto item_at, auto* to) {
    auto& place = places[digit];
    uint32_t before = 0;
    for (uint32_t& each : place) each = std::exchange(before, before + each);
    const unsigned shift = key_bits + digit * digit_bits;
    for (size_t i = 0; i < count; ++i) {
      const uint64_t item = item_at(i);
      auto* const at = to + place[item >> shift & mask]++;
      __builtin_prefetch(at + cache_line / sizeof *at, 1);  // There are too many places for the CPU to foresee.
      *at = static_cast<std::remove_pointer_t<decltype(to)>>(item);
    }
  };
  uint64_t* items = items_.data();
  uint64_t* spare = spare_.data();
  const auto stored = [&](size_t i) { return items[i]; };
  scatter(
      needed[0], [&](size_t i) { return uint64_t{keys[rows[i] - first]} << key_bits | rows[i]; }, items);
  for (size_t pass = 1; pass + 1 < passes; ++pass) {
    scatter(needed[pass], stored, spare);
    std::swap(items, spare);
  }
  if (passes > 1) {
    scatter(needed[passes - 1], stored, rows);
  } else {
    std::transform(items, items + count, rows, [](uint64_t item) { return static_cast<uint32_t>(item); });
  }
}

}  // namespace polymote::render
