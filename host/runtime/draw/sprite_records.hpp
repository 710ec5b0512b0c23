// Turns an emitter's columns into sprite records.
#pragma once

#include <polymote/draw_list.h>

#include <cstdint>
#include <span>

#include "runtime/draw/draw_item.hpp"

namespace polymote::drawing {

/// An array of keys needs this much room past its end.
inline constexpr size_t key_padding = 8;

/// The library's own memory for records, in whole cache lines.
struct alignas(64) AlignedSprite : pm_sprite {};

/// A key for each of the item's `rows`, which rises from back to front, or with the order of birth or against it.
void write_sort_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys);

/// What an id is XORed with, to break ties in a sort by birth.
inline uint32_t birth_order(Sort sort) { return sort == Sort::reverse_birth ? UINT32_MAX : 0; }
inline bool is_by_birth(Sort sort) { return sort == Sort::birth || sort == Sort::reverse_birth; }

/// Some rows of an item, and where their records go.
struct RecordRun {
  pm_sprite* record_of(size_t row) const { return records + (places != nullptr ? places[row] : row); }

  const DrawItem* item;
  uint32_t begin, end;
  pm_sprite* records;
  const uint32_t* places;  // for each of the item's rows, or null for the order of the rows
  /// Once it is written: at least how many times over it covers the picture, unless the item is too small to pass
  /// `max_overdraw`.
  float covered = 0;
};

/// Any thread may call it. When it returns, other threads and devices see the records.
void write_records(std::span<RecordRun> runs, const Viewpoint& viewpoint);

/// Returns how many of the run's item's rows there are before they pass `max_overdraw`, and gives the rest no size.
size_t limit_overdraw(const RecordRun& run, const Viewpoint& viewpoint);

}  // namespace polymote::drawing
