#include "runtime/sim/rows/particle_buffer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "runtime/codegen/executable.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote {
namespace {

using codegen::row_padding;

constexpr size_t least_doubled_room = 256;

/// Chunks come in few sizes, so that they can be reused: 1, 2, 3, 5, 7, 9, 13, 17, 25 groups of rows, and so on. An odd
/// number keeps one row of all the columns from crowding into one cache set.
size_t room_for(size_t rows) {
  const size_t groups = (rows + row_padding - 1) / row_padding;
  if (groups <= 3) return groups * row_padding;
  const size_t step = std::max<size_t>(std::bit_floor(groups - 1) / (groups < 1024 ? 2 : 32), 2);
  return ((groups - 1 + step - 1) / step * step + 1) * row_padding;
}

size_t flag_bytes(size_t room) { return (room + cache_line - 1) / cache_line * cache_line; }

/// A kernel that starts within a group of rows may overrun the last column.
size_t chunk_bytes(const ColumnLayout& layout, size_t room) {
  return room == 0 ? 0 : flag_bytes(room) + layout.row_bytes() * room + row_padding * sizeof(double);
}

/// Copies bits, since a word may be an integer.
template <class Element>
void copy_element(Element* to, const Element* from) {
  std::memmove(to, from, sizeof(Element));
}

template <class Element>
void gather(Element* to, const Element* from, RowList rows) {
  for (const uint32_t row : rows) copy_element(to++, from + row);
}

/// A store that misses the cache holds up those after it, and a prefetch does not.
template <class Element>
void scatter(Element* to, RowList to_rows, const Element* from, RowList from_rows) {
  for (const uint32_t row : to_rows) prefetch_for_write(to + row);
  for (size_t i = 0; i < to_rows.size(); ++i) copy_element(to + to_rows[i], from + from_rows[i]);
}

}  // namespace

ColumnView ParticleBuffer::drawn(size_t which) const {
  static constexpr std::array<float, 4> unturned{0, 0, 0, 1};
  if (has(which)) return {internal(which).data(), 1};
  if (which >= internal::axes) return {&unturned.at(which - internal::axes), 0};
  if (which >= internal::heading) return column(field::vx + which - internal::heading);
  if (which >= internal::previous_rotation) return column(layout_->rotation() + which - internal::previous_rotation);
  return column(interpolated_fields.at(which));
}

std::vector<uint32_t> ParticleBuffer::rows_by_id() const {
  std::vector<uint32_t> rows(size_);
  sort_rows_by_id(rows);
  return rows;
}

void ParticleBuffer::sort_rows_by_id(std::span<uint32_t> rows) const {
  std::iota(rows.begin(), rows.end(), 0);
  std::sort(rows.begin(), rows.end(), [id = ids()](uint32_t a, uint32_t b) { return id[a] < id[b]; });
}

size_t ParticleBuffer::bytes() const { return chunk_bytes(*layout_, room_); }

void ParticleBuffer::enlarge(size_t rows, size_t enough) {
  move_to(*layout_, room_for(room_ < least_doubled_room ? rows : std::max(rows, std::min(2 * room_, enough))));
}

void ParticleBuffer::shrink() {
  if (4 * (size_ + row_padding) <= room_) move_to(*layout_, room_for(2 * size_ + row_padding));
}

void ParticleBuffer::set_layout(const ColumnLayout& layout) {
  if (room_ > 0 && &layout != layout_) move_to(layout, room_);
  layout_ = &layout;
}

void ParticleBuffer::move_to(const ColumnLayout& layout, size_t room) {
  auto* const flags = static_cast<uint8_t*>(memory_.allocate(chunk_bytes(layout, room), cache_line));
  auto* const columns = reinterpret_cast<std::byte*>(flags + flag_bytes(room));
  const size_t size = size_;
  std::memset(flags + size, 0, room - size);
  if (size > 0) {
    std::memcpy(flags, flags_, size);
    std::ranges::copy(ids(), reinterpret_cast<int64_t*>(columns + ColumnLayout::id_offset * room));
    std::ranges::copy(births(), reinterpret_cast<double*>(columns + ColumnLayout::birth_offset * room));
    for (const size_t array : layout.words()) {
      auto* const to = reinterpret_cast<float*>(columns + layout.offset_of(array) * room);
      const size_t which = array - layout.internal_array(internal::previous);
      if (layout_->stores(array)) {
        std::memcpy(to, floats(array).data(), size * sizeof(float));
      } else if (array < float_count() || which < internal::trail) {
        const ColumnView from = array < float_count() ? column(array) : drawn(which);
        for (size_t row = 0; row < size; ++row) to[row] = from[row];
      }
    }
  }
  clear();
  size_ = size;
  room_ = room;
  flags_ = flags;
  columns_ = columns;
  layout_ = &layout;
}

void ParticleBuffer::clear() {
  if (room_ == 0) return;
  memory_.deallocate(flags_, bytes(), cache_line);
  size_ = room_ = 0;
  flags_ = nullptr;
  columns_ = nullptr;
}

void ParticleBuffer::remove(size_t row) {
  const size_t last = --size_;
  id_array()[row] = id_array()[last];
  birth_array()[row] = birth_array()[last];
  const size_t room = room_;
  float* column = at_offset<float>(ColumnLayout::first_word_offset);
  for (size_t left = layout_->lasting_words(); left > 0; --left, column += room) {
    copy_element(column + row, column + last);
  }
  flags_[row] = flags_[last];
  flags_[last] = 0;
}

void ParticleBuffer::replace(RowList rows, RowList from) {
  scatter(id_array(), rows, id_array(), from);
  scatter(birth_array(), rows, birth_array(), from);
  for (const size_t array : layout_->words().first(layout_->lasting_words()))
    scatter(float_array(array), rows, float_array(array), from);
}

void ParticleBuffer::append(const ParticleBuffer& source, RowList rows) {
  if (rows.empty()) return;
  reserve(size_ + rows.size());
  gather(id_array() + size_, source.ids().data(), rows);
  gather(birth_array() + size_, source.births().data(), rows);
  for (const size_t array : layout_->words()) {
    if (source.layout_->stores(array)) gather(float_array(array) + size_, source.floats(array).data(), rows);
  }
  size_ += rows.size();
}

void ParticleBuffer::assign(RowList rows, const ParticleBuffer& source, RowList from) {
  if (rows.empty()) return;
  for (const size_t array : layout_->words().first(layout_->field_words()))
    scatter(float_array(array), rows, source.floats(array).data(), from);
}

void ParticleBuffer::keep(RowList rows) {
  size_ = 0;
  append(*this, rows);
}

void ParticleBuffer::restart_path(size_t row, const ParticleBuffer& source, size_t source_row) {
  for (const size_t first : {internal::previous, internal::from}) {
    for (size_t axis = 0; has(first) && axis < 3; ++axis)
      internal(first + axis)[row] = source.floats(field::x + axis)[source_row];
  }
  if (has(internal::trail)) trail_column()[row] = 0;
}

void ParticleBuffer::shift(const Vector& travel) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto move = [&](float* values) {
      for (float& value : std::span(values, size_)) value = static_cast<float>(value + travel[axis]);
    };
    move(float_array(field::x + axis));
    if (has(internal::previous + axis)) move(internal(internal::previous + axis));
  }
}

}  // namespace polymote
