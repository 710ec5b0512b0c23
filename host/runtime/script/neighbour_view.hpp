// Neighbours as scripts read them: a list for each caller, and a copy of the searched particles' fields.
#pragma once

#include <array>
#include <bitset>

#include "runtime/compiler/ir/fetch.hpp"
#include "runtime/script/environment.hpp"

namespace polymote {

/// A neighbour's fields are numbered as those of its own Particle record: the float32 columns, and then the derived.
inline constexpr size_t max_neighbour_fields =
    stored_fields.size() + max_attributes + rotation_fields.size() + derived_fields.size();

inline size_t neighbour_field(const EmitterDescription& source, Derived field) {
  return stored_fields.size() + source.attributes.size() + static_cast<size_t>(field);
}

/// The uniform slots of an emitter that has `neighbours`. Each points to a BufferView.
namespace neighbour_slot {
enum : uint8_t {
  lists,          // of uint32_t. A list is a count, and then each neighbour's index in the other buffers
  wide_position,  // x, y and z. These five are of float64
  progress = wide_position + 3,
  id,
  quads,  // of float32: the other fields, four to a buffer
  count = quads + (max_neighbour_fields + compiler::quad_parts - 1) / compiler::quad_parts
};
}

/// Where the copy of a field is. `wide_positions` is the reader's.
inline compiler::Fetch place_of_neighbour_field(const EmitterDescription& source, size_t field, bool wide_positions) {
  const auto number = static_cast<uint32_t>(field);
  if (field < 3 && wide_positions) return {neighbour_slot::wide_position + number};
  if (field == neighbour_field(source, Derived::progress)) return {neighbour_slot::progress};
  if (field == neighbour_field(source, Derived::id)) return {neighbour_slot::id};
  return {neighbour_slot::quads + number / compiler::quad_parts, number % compiler::quad_parts};
}

/// What compiled code reads of the neighbours.
struct NeighbourUse {
  std::bitset<hook_names.size()> hooks;
  std::bitset<max_neighbour_fields> fields;
};

struct NeighbourView {
  /// Fills `neighbour_slot::count` slots, and gives their end.
  uint64_t* fill(uint64_t* slots) const {
    for (const BufferView& buffer : buffers) *slots++ = buffer.slot_bits();
    return slots;
  }

  const EmitterDescription& source;
  bool wide_positions;
  NeighbourUse use;  // what has been prepared in this step
  std::array<BufferView, neighbour_slot::count> buffers;
};

/// Who calls `fx.neighbours` in an interpreter.
struct NeighbourCaller {
  Hook hook = Hook::tick;               // which stands for all the `emitter_hooks`
  const NeighbourView* view = nullptr;  // null unless the emitter has `neighbours`
  uint32_t list = 0;                    // where its list starts
};

}  // namespace polymote
