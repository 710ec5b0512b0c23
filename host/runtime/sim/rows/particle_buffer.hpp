// The particles of one emitter of one instance: a chunk of memory with a column for each stored field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "common/maths/vector.hpp"
#include "runtime/platform/processor.hpp"
#include "runtime/sim/rows/column_layout.hpp"

namespace polymote {

struct Rows {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
};

using RowList = std::span<const uint32_t>;

/// A field's value in each row. The stride is 0 for a field that is the same in all, and otherwise 1.
struct ColumnView {
  const float* data = nullptr;
  size_t stride = 0;

  float operator[](size_t row) const { return data[row * stride]; }
};

/// The order of rows has no meaning, but it is the same in every language and on every tier. Each column starts on a
/// cache line, and has room for a multiple of 16 rows.
class ParticleBuffer {
 public:
  /// The layout and the memory must outlive it.
  ParticleBuffer(const ColumnLayout& layout, std::pmr::memory_resource& memory) : layout_(&layout), memory_(memory) {}
  ParticleBuffer(const ParticleBuffer&) = delete;
  ParticleBuffer& operator=(const ParticleBuffer&) = delete;
  ~ParticleBuffer() { clear(); }

  size_t size() const { return size_; }
  const ColumnLayout& layout() const { return *layout_; }
  size_t float_count() const { return layout_->float_count(); }

  ColumnView column(size_t field) const {
    return layout_->stores(field) ? ColumnView{floats(field).data(), 1} : ColumnView{&layout_->constant(field), 0};
  }
  /// A field at the start of the last step, or at birth for those born in it. As it is now, where that is not kept.
  ColumnView previous(size_t field) const {
    const size_t index = std::ranges::find(interpolated_fields, field) - interpolated_fields.begin();
    if (index == interpolated_fields.size() || !has(internal::previous + index)) return column(field);
    return {internal(internal::previous + index).data(), 1};
  }

  /// What an internal column before `trail` holds, or would hold if it were added now.
  ColumnView drawn(size_t which) const;

  /// The array must be stored, as positions and velocities always are.
  std::span<const float> floats(size_t array) const { return {at_offset<float>(layout_->offset_of(array)), size_}; }
  std::span<const int64_t> ids() const { return {at_offset<int64_t>(ColumnLayout::id_offset), size_}; }
  std::span<const double> births() const { return {at_offset<double>(ColumnLayout::birth_offset), size_}; }

  bool has(size_t internal) const { return layout_->stores(layout_->internal_array(internal)); }
  std::span<const uint32_t> trail_slots() const { return {trail_column(), size_}; }

  /// The rows, in order of id.
  std::vector<uint32_t> rows_by_id() const;
  void sort_rows_by_id(std::span<uint32_t> rows) const;

  /// The rows and the bytes that are allocated, used or not.
  size_t room() const { return room_; }
  size_t bytes() const;

  /// Starts to fetch a small chunk. The processor finds its own way along the columns of a large one.
  [[gnu::always_inline]] void prefetch() const {
    if (room_ == 0 || room_ > cache_line) return;
    prefetch_bytes(flags_, cache_line + room_ * (ColumnLayout::first_word_offset + 4 * layout_->lasting_words()));
  }

  // For the simulation. The arrays are numbered as in ColumnLayout, and must be stored.
  void* at(size_t array, size_t row) const {
    return at_offset<std::byte>(layout_->offset_of(array)) + row * layout_->element_size(array);
  }
  /// A stored array begins `offset_of(array) * room()` bytes after this.
  std::byte* start() const { return columns_; }
  float* float_array(size_t array) { return at_offset<float>(layout_->offset_of(array)); }
  float* internal(size_t which) { return float_array(layout_->internal_array(which)); }
  std::span<const float> internal(size_t which) const { return floats(layout_->internal_array(which)); }
  int64_t* id_array() { return at_offset<int64_t>(ColumnLayout::id_offset); }
  double* birth_array() { return at_offset<double>(ColumnLayout::birth_offset); }
  std::span<uint32_t> trail_slots() { return {trail_column(), size_}; }

  /// A byte a row, for kernels to raise flags in. Whoever finds one raised clears it.
  uint8_t* flags() { return flags_; }

  /// Makes room for this many rows, keeping those in use. It may double the room, but not to more than `enough`.
  void reserve(size_t rows, size_t enough = SIZE_MAX) {
    if (rows > room_) enlarge(rows, enough);
  }
  /// Moves to a smaller chunk if most of this one is unused.
  void shrink();
  /// Changes the layout, and keeps the rows and their flags. A field that was not stored gets its constant.
  void set_layout(const ColumnLayout& layout);

  /// Adds rows, for which there must be room. The caller fills them.
  void grow(size_t rows) { size_ += rows; }
  /// Removes all but the first rows. The flags of those removed must be clear.
  void truncate(size_t rows) { size_ = rows; }
  /// Removes all the rows, and gives their memory back.
  void clear();
  /// Moves the last row, with its flags, into this one's place.
  void remove(size_t row);
  /// The same as `remove`'s copying, for many rows: sets each of `rows` from its partner in `from`, without the flags.
  void replace(RowList rows, RowList from);

  // These copy a column at a time, so that the cache misses overlap. The source must store the same fields.
  /// Adds these rows of `source`, with the internal columns that both have. It makes room if need be.
  void append(const ParticleBuffer& source, RowList rows);
  /// Sets the fields of each of `rows` from its partner among the rows of `source`.
  void assign(RowList rows, const ParticleBuffer& source, RowList from);
  /// Keeps only these rows, which are in rising order. The flags must be clear.
  void keep(RowList rows);

  /// For `fx.jump`: the row's move in this step, and a new trail, start where a row of `source` is now.
  void restart_path(size_t row, const ParticleBuffer& source, size_t source_row);

  /// Adds this to the positions, and to the previous ones.
  void shift(const Vector& travel);

 private:
  template <class Element>
  Element* at_offset(size_t offset) const {
    return reinterpret_cast<Element*>(columns_ + offset * room_);
  }
  uint32_t* trail_column() const {
    return at_offset<uint32_t>(layout_->offset_of(layout_->internal_array(internal::trail)));
  }
  void enlarge(size_t rows, size_t enough);
  void move_to(const ColumnLayout& layout, size_t room);

  size_t size_ = 0;
  size_t room_ = 0;
  uint8_t* flags_ = nullptr;  // the start of the chunk
  std::byte* columns_ = nullptr;
  const ColumnLayout* layout_;
  std::pmr::memory_resource& memory_;
};

}  // namespace polymote
