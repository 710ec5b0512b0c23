// The attributes that shaders read, which go in arrays beside the records.
#pragma once

#include <span>

#include "runtime/draw/materials.hpp"
#include "runtime/draw/sprite_records.hpp"

namespace polymote::drawing {

/// The indices, among its emitter's attributes, of those that the item's shader reads.
inline std::span<const size_t> attributes_of(const DrawItem& item) {
  return item.loaded.shader ? item.loaded.shader->attributes_used() : std::span<const size_t>();
}

/// `values` has `stride` floats for each record from `first_record` on.
inline void write_attributes(const RecordRun& run, const pm_sprite* first_record, float* values, size_t stride) {
  for (const size_t attribute : attributes_of(*run.item)) {
    const ColumnView column = run.item->particles.column(field::first_attribute + attribute);
    for (size_t row = run.begin; row < run.end; ++row)
      values[(run.record_of(row) - first_record) * stride] = column[row];
    ++values;
  }
}

}  // namespace polymote::drawing
