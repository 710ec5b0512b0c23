#include "particles/columns.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>

#include "backends/executable.hpp"

namespace polymote {
namespace {

constexpr size_t cache_line = 64;

/// An odd number of cache lines, so that one row of all the columns does not crowd into one cache set.
size_t staggered(size_t bytes) { return (((bytes + cache_line - 1) / cache_line) | 1U) * cache_line; }

}  // namespace

Columns::Columns(size_t attribute_count) : arrays_(field::first_attribute + attribute_count + 2) {}

std::vector<uint32_t> Columns::rows_by_id() const {
  std::vector<uint32_t> rows(size_);
  std::iota(rows.begin(), rows.end(), 0);
  std::sort(rows.begin(), rows.end(), [id = ids()](uint32_t a, uint32_t b) { return id[a] < id[b]; });
  return rows;
}

void Columns::reserve(size_t rows) {
  if (rows <= room_) return;
  const size_t padded = rows + backends::row_padding;
  size_t bytes = cache_line + staggered(padded);
  for (size_t array = 0; array < arrays_.size(); ++array) bytes += staggered(padded * element_size(array));
  std::unique_ptr<void, Free> memory(std::calloc(bytes, 1));
  if (!memory) throw std::bad_alloc();

  void* start = memory.get();
  size_t space = bytes;
  auto* next = static_cast<uint8_t*>(std::align(cache_line, 1, start, space));
  for (size_t array = 0; array < arrays_.size(); ++array) {
    if (size_ > 0) std::memcpy(next, arrays_[array], size_ * element_size(array));
    arrays_[array] = next;
    next += staggered(padded * element_size(array));
  }
  flags_ = next;
  memory_ = std::move(memory);
  room_ = rows;
  bytes_ = bytes;
}

void Columns::remove(size_t row) {
  const size_t last = --size_;
  const auto move = [&](auto* column) { column[row] = column[last]; };
  for (size_t array = 0; array < float_count(); ++array) move(static_cast<float*>(arrays_[array]));
  move(static_cast<int64_t*>(arrays_[id_array()]));
  move(static_cast<double*>(arrays_[birth_array()]));
  move(flags_);
  flags_[last] = 0;
}

}  // namespace polymote
