// An emitter's particles, one array a field.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "effect/description.hpp"

namespace polymote {

/// The float32 columns, as `stored_fields` names them. An emitter's attributes follow from `first_attribute`.
namespace field {
enum : uint8_t { x, y, z, vx, vy, vz, r, g, b, a, size, aspect, angle, spin, frame, lifetime, first_attribute };
static_assert(first_attribute == stored_fields.size());
}  // namespace field

/// A particle's age at `time`, from its birth time: never accumulated, so it cannot drift.
inline float age_at(double time, double birth) { return static_cast<float>(time - birth); }

/// Rows are in no order of interest, but in the same order in every language and on every tier.
class Columns {
 public:
  explicit Columns(size_t attribute_count);

  size_t size() const { return size_; }
  size_t float_count() const { return arrays_.size() - 2; }

  std::span<const float> floats(size_t index) const { return {static_cast<const float*>(arrays_[index]), size_}; }
  std::span<const int64_t> ids() const { return {static_cast<const int64_t*>(arrays_[id_array()]), size_}; }
  std::span<const double> births() const { return {static_cast<const double*>(arrays_[birth_array()]), size_}; }

  /// The rows, by rising id.
  std::vector<uint32_t> rows_by_id() const;

  /// Bytes that the rows in hand take, used or not.
  size_t bytes() const { return bytes_; }

  // For the simulation. The arrays are the float columns, then the ids, then the birth times.
  size_t array_count() const { return arrays_.size(); }
  size_t id_array() const { return arrays_.size() - 2; }
  size_t birth_array() const { return arrays_.size() - 1; }
  size_t element_size(size_t array) const { return array < id_array() ? sizeof(float) : sizeof(double); }
  void* at(size_t array, size_t row) { return static_cast<std::byte*>(arrays_[array]) + row * element_size(array); }

  /// A byte a row, for kernels to raise flags in. Whoever finds one raised clears it.
  uint8_t* flags() { return flags_; }

  /// Makes room for this many rows, keeping those in use. Memory is touched only as rows come into use.
  void reserve(size_t rows);
  /// Adds rows, for which there must be room. The caller fills them.
  void grow(size_t rows) { size_ += rows; }
  /// Moves the last row, with its flags, into this one's place.
  void remove(size_t row);

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  std::vector<void*> arrays_;
  uint8_t* flags_ = nullptr;
  size_t size_ = 0;
  size_t room_ = 0;
  size_t bytes_ = 0;
};

}  // namespace polymote
