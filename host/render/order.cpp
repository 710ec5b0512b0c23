#include "render/order.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace polymote::render {

void Order::reset(uint32_t first, size_t count) {
  first_ = first;
  count_ = count;
  if (rows_.size() < count) {
    rows_.resize(count);
    items_.resize(count);
    spare_.resize(count);
  }
  std::iota(rows_.data(), rows_.data() + count, first);
}

void Order::sort_by(const uint32_t* keys) {
  // Wide digits save a pass, but have more counters to clear and add up than a small emitter has rows.
  constexpr size_t many = 4096;
  if (count_ > 1) count_ < many ? radix_sort<8>(keys) : radix_sort<11>(keys);
}

template <unsigned digit_bits>
void Order::radix_sort(const uint32_t* keys) {
  constexpr unsigned key_bits = 32;
  constexpr unsigned digits = (key_bits + digit_bits - 1) / digit_bits;
  constexpr uint32_t mask = (1U << digit_bits) - 1;
  const size_t count = count_;
  const uint32_t first = first_;
  uint32_t* const rows = rows_.data();
  uint64_t* from = items_.data();
  uint64_t* to = spare_.data();

  std::array<std::array<uint32_t, mask + 1>, digits> places{};
  for (size_t i = 0; i < count; ++i) {
    const uint32_t key = keys[rows[i] - first];
    from[i] = uint64_t{key} << key_bits | rows[i];
#pragma GCC unroll 4
    for (unsigned digit = 0; digit < digits; ++digit) ++places[digit][key >> (digit * digit_bits) & mask];
  }
  for (unsigned digit = 0; digit < digits; ++digit) {
    const unsigned shift = key_bits + digit * digit_bits;
    auto& place = places[digit];
    if (place[from[0] >> shift & mask] == count) continue;
    uint32_t before = 0;
    for (uint32_t& each : place) each = std::exchange(before, before + each);
    for (size_t i = 0; i < count; ++i) to[place[from[i] >> shift & mask]++] = from[i];
    std::swap(from, to);
  }
  for (size_t i = 0; i < count; ++i) rows[i] = static_cast<uint32_t>(from[i]);
}

}  // namespace polymote::render
