// Sorts rows by 32-bit keys, in time proportional to their number.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace polymote::render {

/// It keeps its memory from one use to the next.
class Order {
 public:
  /// Keys of up to this many bits take a single pass.
  static constexpr unsigned wide_digit_bits = 11;

  /// Starts again with these rows, in rising order.
  void reset(uint32_t first, size_t count);

  /// By rising `keys[row - first]`. Rows with equal keys stay in the order that they were in.
  void sort_by(const uint32_t* keys);

  std::span<const uint32_t> rows() const { return {rows_.data(), count_}; }

 private:
  template <unsigned digit_bits>
  void radix_sort(const uint32_t* keys);

  uint32_t first_ = 0;
  size_t count_ = 0;
  std::vector<uint32_t> rows_;
  std::vector<uint64_t> items_;  // a key above a row
  std::vector<uint64_t> spare_;
};

/// The bits of an id that count in a sort by birth of so many layers. Ids order the births of one emitter. In a group
/// they only break ties, which would otherwise flicker as rows move, and their lowest digit does for that.
inline uint32_t tie_mask(size_t layers) { return layers > 1 ? (1U << Order::wide_digit_bits) - 1 : UINT32_MAX; }

}  // namespace polymote::render
