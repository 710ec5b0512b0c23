#include "runtime/sim/rows/column_layout.hpp"

#include <algorithm>
#include <cmath>

#include "common/text/names.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"

namespace polymote {
namespace {

/// The field's index in `rotation_fields`, if it is one of them.
std::optional<size_t> among_rotation_fields(const EmitterDescription& emitter, size_t field) {
  const size_t first = rotation_column(emitter);
  return first != 0 && field >= first ? std::optional(field - first) : std::nullopt;
}

/// Positions and velocities have no range of their own.
Range start_range(const EmitterDescription& emitter, size_t field) {
  const auto always = [](double value) { return Range{value, value}; };
  if (const auto which = among_rotation_fields(emitter, field)) {
    const VectorRange& range = *which < 3 ? emitter.rotation : emitter.tumble;
    return {range.from[*which % 3], range.to[*which % 3]};
  }
  if (field >= field::first_attribute) return always(emitter.attributes[field - field::first_attribute].value);
  if (field >= field::r && field <= field::a) return always(emitter.color.at(field - field::r));
  switch (field) {
    case field::size: return emitter.size;
    case field::aspect: return always(emitter.aspect);
    case field::angle: return emitter.angle;
    case field::spin: return emitter.spin;
    case field::lifetime: return emitter.lifetime;
    default: return {};
  }
}

bool starts_from_param(const EmitterDescription& emitter, size_t field) {
  const Bindings& bindings = emitter.bindings;
  if (const auto which = among_rotation_fields(emitter, field))
    return bindings.has(*which < 3 ? BoundKey::rotation : BoundKey::tumble);
  if (field >= field::first_attribute)
    return bindings.find(BoundKey::attribute, field - field::first_attribute) != nullptr;
  if (field >= field::r && field <= field::a) return bindings.find(BoundKey::color, field - field::r) != nullptr;
  switch (field) {
    case field::size: return bindings.has(BoundKey::size);
    case field::angle: return bindings.has(BoundKey::angle);
    case field::spin: return bindings.has(BoundKey::spin);
    case field::lifetime: return bindings.has(BoundKey::lifetime);
    default: return false;
  }
}

bool is_stationary(const EmitterDescription& emitter) {
  for (const BoundKey key : {BoundKey::velocity, BoundKey::velocity_spread, BoundKey::speed, BoundKey::inherit_velocity,
                             BoundKey::gravity, BoundKey::drag}) {
    if (emitter.bindings.has(key)) return false;
  }
  const auto is_velocity = [](const auto& name) { return name == "vx" || name == "vy" || name == "vz"; };
  const bool starts_still = emitter.speed.min == 0 && emitter.speed.max == 0 && emitter.velocity == Vector{} &&
                            emitter.velocity_spread == Vector{} && emitter.inherit_velocity == 0 &&
                            std::ranges::none_of(emitter.inherit, is_velocity);
  const bool is_left_alone = emitter.script.empty() && emitter.gravity == Vector{} && emitter.drag == 0 &&
                             emitter.attractors.empty() && emitter.colliders.empty();
  return starts_still && is_left_alone && emitter.space == Space::world;
}

/// Whether drag may leave a particle so little speed that a renderer loses its direction.
bool may_be_stopped_by_drag(const EmitterDescription& emitter, bool lifetime_is_set) {
  constexpr double enough = 12;  // times its speed falls by a factor of e
  if (emitter.bindings.has(BoundKey::drag)) return true;
  return emitter.drag > 0 && (lifetime_is_set || emitter.drag * emitter.lifetime.max > enough);
}

}  // namespace

float start_constant(const EmitterDescription& emitter, size_t field) {
  return static_cast<float>(start_range(emitter, field).min);
}

std::optional<size_t> matching_field(size_t field, const EmitterDescription& now, const EmitterDescription& before) {
  if (field < field::first_attribute) return field;
  const auto index = index_named(before.attributes, now.attributes[field - field::first_attribute].name);
  return index ? std::optional(field::first_attribute + *index) : std::nullopt;
}

FieldUse FieldUse::of(const EmitterDescription& emitter, FieldSet written_at_birth, FieldSet written_later) {
  FieldUse use{written_at_birth, written_later};
  for (size_t field = 0; field < field::first_attribute + emitter.attributes.size(); ++field) {
    const std::string_view name = field < field::first_attribute
                                      ? stored_fields[field]
                                      : emitter.attributes[field - field::first_attribute].name.c_str();
    const bool is_from_pixel = emitter.shape.type == Shape::Type::image && field >= field::r && field <= field::b;
    if (std::ranges::count(emitter.inherit, name) > 0 || starts_from_param(emitter, field) || is_from_pixel)
      written_at_birth.set(field);
    const Range start = start_range(emitter, field);
    use.stored[field] = written_at_birth[field] || start.min != start.max;
    if (field <= field::vz) use.changing.set(field);
  }

  // Even with no spin, a step turns an angle of -0 into 0, and takes whole turns off a large one.
  const auto is_plain = [](double angle) {
    return std::abs(angle) <= wrapping::start_angle && !(angle == 0 && std::signbit(angle));
  };
  const auto note_turning = [&](size_t angle, size_t rate) {
    const Range start = start_range(emitter, angle);
    const bool turns = use.stored[rate] || use.changing[rate] || start_range(emitter, rate).min != 0;
    if (turns || written_at_birth[angle] || !is_plain(start.min) || !is_plain(start.max)) use.changing.set(angle);
    return turns;
  };
  note_turning(field::angle, field::spin);
  for (size_t first = rotation_column(emitter), axis = 0; first != 0 && axis < 3; ++axis) {
    const bool may_meet_friction = emitter.space == Space::world || !emitter.colliders.empty();
    if (note_turning(first + axis, first + 3 + axis) && may_meet_friction) use.changing.set(first + 3 + axis);
  }
  use.stored |= use.changing;
  use.moves = !is_stationary(emitter);
  const auto writes_triple = [&](size_t first) {
    return written_later[first] || written_later[first + 1] || written_later[first + 2];
  };
  use.may_stop = writes_triple(field::vx) ||
                 may_be_stopped_by_drag(emitter, written_at_birth[field::lifetime] || written_later[field::lifetime]);
  use.may_be_placed = writes_triple(field::x);
  return use;
}

ColumnLayout::ColumnLayout(const EmitterDescription& emitter, const FieldSet& stored, bool may_wrap)
    : float_count_(field::first_attribute + emitter.attributes.size()),
      rotation_(static_cast<uint8_t>(rotation_column(emitter))),
      may_wrap_(may_wrap) {
  offsets_.fill(absent);
  offsets_[id_array()] = id_offset;
  offsets_[birth_array()] = birth_offset;
  for (size_t field = 0; field < float_count_; ++field) {
    constants_[field] = start_constant(emitter, field);
    if (stored[field]) add_word(field);
  }
  field_words_ = lasting_words_ = words_.size();
}

ColumnLayout ColumnLayout::with(Internals added) const {
  ColumnLayout layout = *this;
  for (size_t which = added.first; which < added.end; ++which) {
    if (stores(internal_array(which))) continue;
    layout.add_word(internal_array(which));
    if (which < internal::lasting_count) ++layout.lasting_words_;
  }
  return layout;
}

void ColumnLayout::add_word(size_t array) {
  offsets_[array] = static_cast<uint16_t>(row_bytes());
  words_.push_back(static_cast<uint8_t>(array));
}

}  // namespace polymote
