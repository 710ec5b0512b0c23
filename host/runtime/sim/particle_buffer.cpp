#include "runtime/sim/particle_buffer.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>

#include "runtime/codegen/executable.hpp"

namespace polymote {
namespace {

constexpr size_t cache_line = 64;
constexpr size_t reused_bytes = size_t{32} << 20U;  // the most that glibc serves from its heap

/// An odd number of cache lines, so that one row of all the columns does not crowd into one cache set.
size_t staggered(size_t bytes) { return (((bytes + cache_line - 1) / cache_line) | 1U) * cache_line; }

template <size_t bytes>
void copy_element(void* to, size_t to_row, const void* from, size_t from_row) {
  std::memmove(static_cast<std::byte*>(to) + to_row * bytes, static_cast<const std::byte*>(from) + from_row * bytes,
               bytes);
}

}  // namespace

ParticleBuffer::ParticleBuffer(size_t attribute_count)
    : float_count_(field::first_attribute + attribute_count),
      arrays_(internal_array(internal::count)),
      in_use_(internal_array(0)),
      lasting_in_use_(in_use_.size()) {
  std::iota(in_use_.begin(), in_use_.end(), 0);
}

std::span<const float> ParticleBuffer::previous(size_t field) const {
  const auto* const found = std::find(interpolated_fields.begin(), interpolated_fields.end(), field);
  if (found == interpolated_fields.end() || !has(internal::previous)) return floats(field);
  return floats(internal_array(internal::previous + (found - interpolated_fields.begin())));
}

std::vector<uint32_t> ParticleBuffer::rows_by_id() const {
  std::vector<uint32_t> rows;
  sort_rows_by_id(rows);
  return rows;
}

void ParticleBuffer::sort_rows_by_id(std::vector<uint32_t>& rows) const {
  rows.resize(size_);
  std::iota(rows.begin(), rows.end(), 0);
  std::sort(rows.begin(), rows.end(), [id = ids()](uint32_t a, uint32_t b) { return id[a] < id[b]; });
}

void ParticleBuffer::use(size_t first_internal, size_t count) {
  for (size_t which = first_internal; which < first_internal + count; ++which) {
    const auto array = static_cast<uint8_t>(internal_array(which));
    const auto place = std::lower_bound(in_use_.begin(), in_use_.end(), array);
    if (place != in_use_.end() && *place == array) continue;
    in_use_.insert(place, array);
    if (which < internal::lasting_count) ++lasting_in_use_;
  }
}

void ParticleBuffer::reserve(size_t rows) {
  const auto is_missing = [&](size_t array) { return arrays_[array] == nullptr; };
  if (rows <= room_ && std::none_of(in_use_.begin(), in_use_.end(), is_missing)) return;
  rows = std::max(rows, room_);
  const size_t padded = rows + codegen::row_padding;
  size_t bytes = cache_line + staggered(padded);
  for (const size_t array : in_use_) bytes += staggered(padded * element_size(array));
  // Only the flags must start as zero. A very large block comes zeroed from the system at no cost, and stays untouched.
  // A smaller one is reused memory, and zeroing all of it would be most of the cost of starting an instance.
  const bool is_huge = bytes > reused_bytes;
  std::unique_ptr<void, Free> memory(is_huge ? std::calloc(bytes, 1) : std::malloc(bytes));
  if (!memory) throw std::bad_alloc();

  void* start = memory.get();
  size_t space = bytes;
  auto* next = static_cast<uint8_t*>(std::align(cache_line, 1, start, space));
  for (const size_t array : in_use_) {
    if (size_ > 0 && !is_missing(array)) std::memcpy(next, arrays_[array], size_ * element_size(array));
    arrays_[array] = next;
    next += staggered(padded * element_size(array));
  }
  flags_ = next;
  if (!is_huge) std::memset(flags_, 0, padded);
  memory_ = std::move(memory);
  room_ = rows;
  bytes_ = bytes;
}

void ParticleBuffer::remove(size_t row) {
  const size_t last = --size_;
  assign(row, *this, last);
  for (const size_t array : {id_array(), birth_array()}) copy_element<8>(arrays_[array], row, arrays_[array], last);
  for (size_t i = internal_array(0); i < lasting_in_use_; ++i) {
    copy_element<4>(arrays_[in_use_[i]], row, arrays_[in_use_[i]], last);
  }
  flags_[row] = flags_[last];
  flags_[last] = 0;
}

void ParticleBuffer::copy(size_t row, const ParticleBuffer& source, size_t source_row) {
  assign(row, source, source_row);
  for (const size_t array : {id_array(), birth_array()}) {
    copy_element<8>(arrays_[array], row, source.arrays_[array], source_row);
  }
  for (const size_t array : std::span(in_use_).subspan(internal_array(0))) {
    if (source.arrays_[array] != nullptr) copy_element<4>(arrays_[array], row, source.arrays_[array], source_row);
  }
}

void ParticleBuffer::append(const ParticleBuffer& source, size_t row) {
  if (size_ == room_) reserve(std::max(2 * room_, cache_line));
  copy(size_++, source, row);
}

void ParticleBuffer::assign(size_t row, const ParticleBuffer& source, size_t source_row) {
  const size_t count = float_count_;
  void* const* const to = arrays_.data();
  void* const* const from = source.arrays_.data();
  for (size_t array = 0; array < count; ++array) copy_element<4>(to[array], row, from[array], source_row);
}

void ParticleBuffer::save_previous(size_t first_row) {
  if (!has(internal::previous)) return;
  for (size_t i = 0; i < interpolated_fields.size(); ++i) {
    const std::span<const float> now = floats(interpolated_fields[i]).subspan(first_row);
    std::copy(now.begin(), now.end(), internal(internal::previous + i) + first_row);
  }
}

}  // namespace polymote
