#include "runtime/sim/emitter_frame.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/compiler/ir/scalar.hpp"
#include "runtime/sim/data/data_history.hpp"

namespace polymote {
namespace {

constexpr double origin_reach = 128;  // metres that an emitter may stray from its own origin
constexpr double origin_grid = 16;

template <size_t count>
void put(compiler::Bits* slots, const std::array<double, count>& values) {
  for (const double value : values) *slots++ = compiler::bits_of(value);
}

}  // namespace

bool is_far(const Vector& point) {
  return std::ranges::any_of(point, [](double part) { return std::abs(part) >= far_distance; });
}

EmitterFrame::EmitterFrame(const EmitterDescription& emitter, const InstanceState& instance, RandomKey<uint32_t> key,
                           const Vector& position)
    : instance_(instance),
      key_(key),
      local_(emitter.space == Space::local),
      inherits_velocity_(emitter.inherit_velocity != 0 || emitter.bindings.has(BoundKey::inherit_velocity)),
      has_later_slots_(!emitter.bindings.all.empty() || instance.data.shared),
      metre_(static_cast<float>(emitter.metre())),
      position_(position),
      previous_position_(position),
      bindings_(emitter.bindings) {}

Pose EmitterFrame::frame_at(double fraction) const {
  const Pose effect = between(instance_.from, instance_.to, fraction);
  const Vector position = fraction >= 1 ? position_ : previous_position_ + (position_ - previous_position_) * fraction;
  return {effect.to_outer(position), effect.rotation};
}

Similarity EmitterFrame::to_world(double fraction) const {
  if (!local_ && !has_origin_) return instance_.to_world;
  const Pose space = local_ ? frame_at(fraction) : Pose{origin_};
  return instance_.to_world == Similarity{} ? Similarity{space} : instance_.to_world.frame_to_outer(space);
}

void EmitterFrame::set_origin(const Vector& origin) {
  origin_ = origin;
  has_origin_ = origin != Vector{};
}

Vector EmitterFrame::origin_for(const Vector& point) const {
  return each_axis([&](size_t axis) {
    const double now = origin_[axis];
    const double reach = origin_reach * metre_;
    if (!(std::abs(point[axis]) >= far_distance * metre_ - (now == 0 ? 0 : reach)) || std::isinf(point[axis]))
      return 0.0;
    return std::abs(point[axis] - now) <= reach ? now : std::round(point[axis] / origin_grid) * origin_grid;
  });
}

void EmitterFrame::fill_later_slots(compiler::Bits* slots) const {
  slots += slot::count;
  for (const Binding& binding : bindings_.all) *slots++ = compiler::bits_of(binding.value(instance_.params));
  if (neighbours_ != nullptr) slots = neighbours_->fill(slots);
  instance_.data.fill(slots);
  if (instance_.data_history) instance_.data_history->fill(slots);
}

void EmitterFrame::fill_others(compiler::Bits* slots, SlotSet wanted, RngStream stream) const {
  const auto wants = [&](size_t first, size_t end) { return (wanted & slots_between(first, end)) != 0; };
  const auto put_pose = [&](size_t first, const Vector& position, const Quaternion& rotation) {
    put(slots + first, position - origin_);
    put(slots + first + position.size(), rotation);
  };
  const Pose& from = instance_.from;
  const Pose& to = instance_.to;

  if (wants(slot::random_low, slot::offset)) {
    const RandomKey<uint32_t> keyed = key(stream);
    slots[slot::random_low] = keyed.low;
    slots[slot::random_high] = keyed.high;
  }
  if (wanted >> slot::offset == 0) return;
  if (wants(slot::offset, slot::frame)) {
    const bool offsets = !local_ && !child_axes_ && !needs_placing();
    put(slots + slot::offset, offsets ? previous_position_ - origin_ : Vector{});
    put(slots + slot::offset_travel, offsets ? position_ - previous_position_ : Vector{});
  }
  if (wants(slot::frame, slot::previous_frame))
    put_pose(slot::frame, local_ ? to.to_outer(position_) : to.position, to.rotation);
  if (wants(slot::previous_frame, slot::origin)) put_pose(slot::previous_frame, from.position, from.rotation);
  if (wants(slot::origin, slot::position)) {
    put(slots + slot::origin, origin_in(stream));
    put(slots + slot::air, local_ ? Vector{} : origin_ - instance_.shifted);
  }
  if (wants(slot::position, slot::world)) {
    put(slots + slot::position, previous_position_);
    put(slots + slot::travel, position_ - previous_position_);
    put_pose(slot::placing_frame, to.position, child_axes_ ? *child_axes_ : nearest_form(to.rotation, from.rotation));
  }
  if (wants(slot::world, slot::velocity)) {
    const auto& [pose, scale, mirrored] = instance_.to_world;
    put(slots + slot::world, pose.position);
    put(slots + slot::world + 3, pose.rotation);
    put(slots + slot::world + 7, std::array{mirrored ? -scale : scale, scale});
    put(slots + slot::base, origin_);
    slots[slot::is_child] = compiler::bits_of(child_axes_ ? 1.0 : 0.0);
  }
  if (wants(slot::velocity, slot::round)) put(slots + slot::velocity, velocity());
  slots[slot::round] = compiler::bits_of(static_cast<double>(stream) - static_cast<double>(RngStream::on_hit) + 1);
}

}  // namespace polymote
