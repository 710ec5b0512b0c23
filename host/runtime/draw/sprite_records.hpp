// Turns an emitter's columns into sprite records.
#pragma once

#include <polymote/draw_list.h>

#include <cstdint>

#include "runtime/draw/draw_item.hpp"

namespace polymote::drawing {

/// An array of keys needs this much room past its end.
inline constexpr size_t key_padding = 8;

/// The library's own memory for records, in whole cache lines.
struct alignas(64) AlignedSprite : pm_sprite {};

/// A key for each of the item's `rows`, which rises from back to front, or from old to young.
void write_sort_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys);

/// Writes each of the item's `rows` at its place, or in row order if `places` is null. Returns how many it wrote before
/// they passed `max_overdraw`; the rest have no size.
size_t write_records(const DrawItem& item, const Viewpoint& viewpoint, pm_sprite* records, const uint32_t* places);

/// Records are written past the caches. After this, other threads and devices see them.
void finish_records();

/// What is added to a sprite's angle in pm_sprite::orientation, and its other two values.
glm::vec3 orientation_of(const DrawItem& item);

/// How many frames a flipbook moves on in a second, and in a life; and how many it has.
glm::vec3 flipbook_pace(const Look& look);

}  // namespace polymote::drawing
