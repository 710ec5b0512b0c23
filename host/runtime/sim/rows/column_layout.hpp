// The columns that an emitter's rows can have, and which of them it stores.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/asset/description.hpp"

namespace polymote {

/// The float32 columns, as `stored_fields` names them. An emitter's attributes follow from `first_attribute`.
namespace field {
enum : uint8_t { x, y, z, vx, vy, vz, r, g, b, a, size, aspect, angle, spin, frame, lifetime, first_attribute };
static_assert(first_attribute == stored_fields.size());
}  // namespace field

inline constexpr size_t max_floats = field::first_attribute + max_attributes + rotation_fields.size();

/// The column of the first of `rotation_fields`, or 0 if the emitter has none.
inline size_t rotation_column(const EmitterDescription& emitter) {
  return emitter.first_rotation ? field::first_attribute + *emitter.first_rotation : 0;
}

/// A particle is at rest while its speed is below either of these. Speeds are sums of the parts' magnitudes.
namespace at_rest {
inline constexpr float speed = 1e-6F;
inline constexpr float fraction = 1e-4F;  // of the speed of its heading
}  // namespace at_rest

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
inline constexpr size_t ground = 9;
inline constexpr size_t count = 10;
}  // namespace surface_column

/// Columns of four bytes a row that scripts do not see, and that take memory only in an emitter that needs them.
namespace internal {
enum : uint8_t {
  previous,  // one for each of `interpolated_fields`; a newborn has its values at birth
  previous_rotation = previous + interpolated_fields.size(),  // the same for rx, ry and rz
  heading = previous_rotation + 3,  // its velocity at the start of the last step in which it was not `at_rest`
  axes = heading + 3,               // a quaternion: the frame that it is drawn in, within that of the rows
  trail = axes + 4,                 // a uint32_t for Trails to use; 0 in a newborn
  child_wait,                       // one for each of `children`; see EventQueue::add_children
  lasting_count = child_wait + max_children,  // those that follow mean something only within one phase of a step
  neighbour_list = lasting_count,             // a uint32_t: where the row's list starts in neighbour_slot::lists
  from,                                       // x, y and z: where a move began, or where a child's parent was
  from_velocity = from + 3,                   // and the velocity there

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

inline constexpr size_t max_arrays = max_floats + 2 + internal::count;

using FieldSet = std::bitset<max_floats>;

/// What can happen to an emitter's fields.
struct FieldUse {
  /// For a script that may write any field.
  static FieldUse all() { return {FieldSet().set(), FieldSet().set()}; }
  /// Adds what the host does to the fields that the script's callbacks write.
  static FieldUse of(const EmitterDescription& emitter, FieldSet written_at_birth, FieldSet written_later);

  FieldSet stored;            // the others have their `start_constant` in every particle
  FieldSet changing;          // after birth
  bool moves = true;          // false if every particle stays where it was born, unless an obstacle hits it
  bool may_stop = true;       // false if neither a script nor drag can bring a particle to rest
  bool may_be_placed = true;  // false if no script sets a position after birth
};

/// The value that a field starts with, if the effect file gives no range for it.
float start_constant(const EmitterDescription& emitter, size_t field);

/// After a reload, the column that a field had before, if any. Attributes are matched by name.
std::optional<size_t> matching_field(size_t field, const EmitterDescription& now, const EmitterDescription& before);

/// Where each array is in a chunk of rows. The arrays are numbered: the fields, the ids, the birth times, and then the
/// internal columns.
class ColumnLayout {
 public:
  struct Internals {
    size_t first;
    size_t end;
  };

  /// With no internal columns.
  ColumnLayout(const EmitterDescription& emitter, const FieldSet& stored, bool may_wrap = false);
  /// The same with more, which must come after those that it has.
  ColumnLayout with(Internals added) const;

  size_t float_count() const { return float_count_; }
  /// As `rotation_column`.
  size_t rotation() const { return rotation_; }
  /// Whether a script may move particles across a box without `fx.jump`, which the drawing then has to detect.
  bool may_wrap() const { return may_wrap_; }
  size_t array_count() const { return internal_array(internal::count); }
  size_t id_array() const { return float_count_; }
  size_t birth_array() const { return float_count_ + 1; }
  size_t internal_array(size_t internal) const { return float_count_ + 2 + internal; }
  size_t element_size(size_t array) const { return array == id_array() || array == birth_array() ? 8 : 4; }

  bool stores(size_t array) const { return offsets_[array] != absent; }
  /// A stored array starts this many bytes into a chunk, for each row that the chunk has room for.
  size_t offset_of(size_t array) const { return offsets_[array]; }
  /// Of a field that is not stored.
  const float& constant(size_t field) const { return constants_[field]; }
  size_t row_bytes() const { return first_word_offset + 4 * words_.size(); }

  /// The stored arrays of four bytes a row, in the order in which they lie. The fields come first, and then the other
  /// columns that last from step to step.
  std::span<const uint8_t> words() const { return words_; }
  size_t field_words() const { return field_words_; }
  size_t lasting_words() const { return lasting_words_; }

  static constexpr size_t id_offset = 0;
  static constexpr size_t birth_offset = 8;
  static constexpr size_t first_word_offset = 16;

 private:
  static constexpr uint16_t absent = UINT16_MAX;

  void add_word(size_t array);

  size_t float_count_;
  uint8_t rotation_;
  bool may_wrap_;
  size_t field_words_ = 0;
  size_t lasting_words_ = 0;
  std::vector<uint8_t> words_;
  std::array<uint16_t, max_arrays> offsets_{};
  std::array<float, max_floats> constants_{};
};

}  // namespace polymote
