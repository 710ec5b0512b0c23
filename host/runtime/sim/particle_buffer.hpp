// An emitter's particles as a structure of arrays, with one column for each field.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "runtime/asset/description.hpp"

namespace polymote {

/// The float32 columns, as `stored_fields` names them. An emitter's attributes follow from `first_attribute`.
namespace field {
enum : uint8_t { x, y, z, vx, vy, vz, r, g, b, a, size, aspect, angle, spin, frame, lifetime, first_attribute };
static_assert(first_attribute == stored_fields.size());
}  // namespace field

inline constexpr size_t max_floats = field::first_attribute + max_attributes;

/// The fields that can be saved at the start of each step, for interpolation between steps.
inline constexpr std::array<uint8_t, 9> interpolated_fields{field::x, field::y, field::z,    field::r,    field::g,
                                                            field::b, field::a, field::size, field::angle};

/// The columns of a surface that a particle has touched, from the first.
namespace surface_column {
inline constexpr size_t normal = 0;
inline constexpr size_t velocity = 3;
inline constexpr size_t friction_rate = 6;
inline constexpr size_t pace = 7;
inline constexpr size_t rests = 8;
inline constexpr size_t count = 9;
}  // namespace surface_column

/// Columns of four bytes a row that scripts do not see, and that take memory only in an emitter that needs them.
namespace internal {
enum : uint8_t {
  previous,  // one for each of `interpolated_fields`; a newborn has its values at birth
  trail = previous + interpolated_fields.size(),  // a uint32_t for Trails to use; 0 in a newborn
  lasting_count,                                  // those that follow mean something only within one phase of a step
  from = lasting_count,                           // x, y and z: where a move began, or where a child's parent was
  from_velocity = from + 3,                       // and the velocity there

  // What a kernel leaves for Collisions, as in kernels/flight.hpp.
  time_left = from_velocity + 3,
  drift,
  kick = drift + 3,
  pull = kick + 3,

  // Only in the rows that Collisions has taken.
  move = pull + 3,
  collider_velocity = move + 3,
  kick_use = collider_velocity + 3,
  support,
  surface = support + surface_column::count,
  normal = surface + surface_column::normal,  // for `on_hit`
  holds = surface + surface_column::count,
  obstacle_fraction,  // with `surface`, a Contact
  obstacle_lift,
  obstacle_bounce,
  obstacle_friction,
  count
};
}

struct Rows {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
};

/// The order of rows has no meaning, but it is the same in every language and on every tier.
class ParticleBuffer {
 public:
  explicit ParticleBuffer(size_t attribute_count);

  size_t size() const { return size_; }
  size_t float_count() const { return float_count_; }

  std::span<const float> floats(size_t index) const { return {static_cast<const float*>(arrays_[index]), size_}; }
  std::span<const int64_t> ids() const { return {static_cast<const int64_t*>(arrays_[id_array()]), size_}; }
  std::span<const double> births() const { return {static_cast<const double*>(arrays_[birth_array()]), size_}; }

  bool has(size_t internal) const { return arrays_[internal_array(internal)] != nullptr; }
  /// A field at the start of the last step, or at birth for those born in it. As it is now, where that is not kept.
  std::span<const float> previous(size_t field) const;

  std::span<const uint32_t> trail_slots() const {
    return {static_cast<const uint32_t*>(arrays_[internal_array(internal::trail)]), size_};
  }

  /// The rows, in order of id.
  std::vector<uint32_t> rows_by_id() const;
  void sort_rows_by_id(std::vector<uint32_t>& rows) const;

  /// The bytes allocated, used or not.
  size_t bytes() const { return bytes_; }

  // For the simulation. The arrays are the float columns, the ids, the birth times, and then the internal columns.
  size_t array_count() const { return arrays_.size(); }
  size_t id_array() const { return float_count_; }
  size_t birth_array() const { return float_count_ + 1; }
  size_t internal_array(size_t internal) const { return float_count_ + 2 + internal; }
  size_t element_size(size_t array) const { return array == id_array() || array == birth_array() ? 8 : 4; }
  void* at(size_t array, size_t row) { return static_cast<std::byte*>(arrays_[array]) + row * element_size(array); }
  const void* at(size_t array, size_t row) const {
    return static_cast<const std::byte*>(arrays_[array]) + row * element_size(array);
  }
  float* float_array(size_t array) { return static_cast<float*>(arrays_[array]); }
  float* internal(size_t which) { return float_array(internal_array(which)); }
  std::span<uint32_t> trail_slots() {
    return {static_cast<uint32_t*>(arrays_[internal_array(internal::trail)]), size_};
  }

  /// A byte a row, for kernels to raise flags in. Whoever finds one raised clears it.
  uint8_t* flags() { return flags_; }

  /// Adds these internal columns, from the next `reserve` on.
  void use(size_t first_internal, size_t count);
  /// Makes room for this many rows, keeping those in use. Memory is touched only as rows come into use.
  void reserve(size_t rows);
  /// Adds rows, for which there must be room. The caller fills them.
  void grow(size_t rows) { size_ += rows; }
  /// Removes all but the first rows. The flags of those removed must be clear.
  void truncate(size_t rows) { size_ = rows; }
  /// Moves the last row, with its flags, into this one's place.
  void remove(size_t row);

  /// Sets a row from one of `source`, with the internal columns that both have.
  void copy(size_t row, const ParticleBuffer& source, size_t source_row);
  /// The same into a new row, making room if need be.
  void append(const ParticleBuffer& source, size_t row);
  /// Sets a row's float columns from a row of `source`.
  void assign(size_t row, const ParticleBuffer& source, size_t source_row);

  /// Copies `interpolated_fields` to their `previous` columns, from this row on.
  void save_previous(size_t first_row);

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  size_t float_count_;
  std::unique_ptr<void, Free> memory_;
  std::vector<void*> arrays_;
  std::vector<uint8_t> in_use_;  // arrays, in order
  size_t lasting_in_use_;        // how many of those must move with their row
  uint8_t* flags_ = nullptr;
  size_t size_ = 0;
  size_t room_ = 0;
  size_t bytes_ = 0;
};

}  // namespace polymote
