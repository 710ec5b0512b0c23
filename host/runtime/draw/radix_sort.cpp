#include "runtime/draw/radix_sort.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/platform/processor.hpp"

namespace polymote::drawing {
namespace {

constexpr size_t items_a_cache_line = 8;

}  // namespace

std::span<const uint32_t> RadixSort::places(std::span<const uint32_t> keys, std::span<const uint32_t> ties) {
  if (keys.empty()) return {};
  if (places_.size() < keys.size()) {
    rows_.resize(keys.size());
    places_.resize(keys.size());
    counts_.reserve(4 * keys.size() + 16);
    for (std::vector<uint64_t>& items : items_) items.resize(keys.size() + items_a_cache_line);
  }
  const auto unsorted = [](size_t index) { return static_cast<uint32_t>(index); };
  const auto store_place = [places = places_.data()](uint32_t place, uint32_t row) { places[row] = place; };
  uint32_t* const rows = rows_.data();
  if (!ties.empty()) sort(ties, unsorted, [=](uint32_t place, uint32_t row) { rows[place] = row; });
  ties.empty() ? sort(keys, unsorted, store_place)
               : sort(
                     keys, [=](size_t index) { return rows[index]; }, store_place);
  return {places_.data(), keys.size()};
}

// Only the bits of the keys' range are sorted, which saves a pass for most clouds. Wide digits save passes too, but
// have more counters to clear and add up than a small emitter has rows. Dense keys, such as ids, take a single pass.
template <class RowAt, class Store>
void RadixSort::sort(std::span<const uint32_t> keys, RowAt row_at, Store store) {
  uint32_t least = UINT32_MAX;
  uint32_t most = 0;
  for (const uint32_t key : keys) {
    least = std::min(least, key);
    most = std::max(most, key);
  }
  const unsigned bits = std::bit_width((most - least) | 1U);
  const unsigned size_bits = std::bit_width(keys.size());
  const unsigned widest = bits <= size_bits + 1 ? bits : std::clamp(size_bits - 1, 4U, 13U);
  const unsigned passes = (bits + widest - 1) / widest;
  const unsigned digit_bits = (bits + passes - 1) / passes;
  const uint32_t mask = (1U << digit_bits) - 1;

  for (unsigned pass = 0; pass < passes; ++pass) {
    const unsigned shift = pass * digit_bits;
    counts_.assign(mask + 1, 0);
    uint32_t* const next_place = counts_.data();
    for (const uint32_t key : keys) ++next_place[(key - least) >> shift & mask];
    for (uint32_t digit = 0, before = 0; digit <= mask; ++digit)
      next_place[digit] = std::exchange(before, before + next_place[digit]);

    const uint64_t* const from = items_[pass % 2].data();
    uint64_t* const to = items_[1 - pass % 2].data();
    const auto scatter = [=](auto item_at) {
      for (size_t i = 0; i < keys.size(); ++i) {
        const uint64_t item = item_at(i);
        const uint32_t place = next_place[item >> (32 + shift) & mask]++;
        if (pass + 1 == passes) {
          store(place, static_cast<uint32_t>(item));
        } else {
          prefetch_for_write(to + place + items_a_cache_line);  // There are too many streams for the CPU to foresee.
          to[place] = item;
        }
      }
    };
    pass > 0 ? scatter([=](size_t i) { return from[i]; })
             : scatter([=](size_t i) { return uint64_t{keys[row_at(i)] - least} << 32U | row_at(i); });
  }
}

}  // namespace polymote::drawing
