// Where an emitter is during the current step, and the uniforms that pass that to kernels.
#pragma once

#include <bit>
#include <optional>

#include "runtime/script/random.hpp"
#include "runtime/sim/instance_state.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"

namespace polymote {

/// From this many metres on, float32 is too coarse for slow particles, and an emitter gets an origin of its own.
inline constexpr double far_distance = 1024;

bool is_far(const Vector& point);

/// Its places are in the effect's units, unless they are said to be in the world.
class EmitterFrame {
 public:
  /// `position` is the emitter's position within its effect. It is held by reference, since scripts change it.
  EmitterFrame(const EmitterDescription& emitter, const InstanceState& instance, RandomKey<uint32_t> key,
               const Vector& position);

  /// Call it before a step's `tick` moves the emitter.
  void keep_position() { previous_position_ = position_; }
  const Vector& previous_position() const { return previous_position_; }

  const TimeStep& step() const { return instance_.step; }
  RandomKey<uint32_t> key(RngStream stream) const {
    return stream_key(key_, step().index + instance_.first_random_step, stream);
  }

  /// The emitter's own frame, this far through the step.
  Pose frame_at(double fraction) const;
  /// From the emitter's rows to the world.
  Similarity to_world(double fraction) const;
  Vector travel() const { return frame_at(1).position - frame_at(0).position; }
  Vector velocity() const { return step().dt > 0 ? travel() * (1 / step().dt) : Vector{}; }
  bool local() const { return local_; }

  /// What the positions in a kernel are relative to, apart from those of a local emitter's particles.
  const Vector& origin() const { return origin_; }
  bool has_origin() const { return has_origin_; }
  void set_origin(const Vector& origin);
  /// The origin that suits particles near this point. It is the present one for as long as that is close enough.
  Vector origin_for(const Vector& point) const;
  /// Whether the origin may no longer suit the emitter's own births.
  bool may_be_far() const {
    return has_origin_ || extent_of(instance_.to.position) + extent_of(position_) >= far_distance * metre_;
  }
  /// What a callback that draws from this stream sees added to the stored positions.
  Vector origin_in(RngStream stream) const { return local_ || stream == RngStream::init ? Vector{} : origin_; }

  /// Whether its own births need Builtin::place_in_world, since adding the emitter's position is not enough.
  bool needs_placing() const {
    return !local_ && (inherits_velocity_ || instance_.from != Pose{} || instance_.to != Pose{});
  }

  /// Whether this step ends with Builtin::wrap_angles.
  bool wraps_angles() const { return (step().index + 1) % wrapping::steps == 0 && step().end >= wrapping::age; }

  /// While children are being spawned, the orientation in which their `init` runs.
  const std::optional<Quaternion>& child_axes() const { return child_axes_; }
  void set_child_axes(const std::optional<Quaternion>& axes) { child_axes_ = axes; }

  /// Null unless the emitter has `neighbours`.
  const NeighbourView* neighbours() const { return neighbours_; }
  void set_neighbours(const NeighbourView& view) {
    neighbours_ = &view;
    has_later_slots_ = true;
  }

  /// Fills at least the wanted slots, and those of the bindings, the neighbours and the data.
  void fill(compiler::Bits* slots, SlotSet wanted, RngStream stream) const {
    slots[slot::start] = std::bit_cast<compiler::Bits>(step().start);
    slots[slot::end] = std::bit_cast<compiler::Bits>(step().end);
    if (wanted >> slot::random_low != 0) fill_others(slots, wanted, stream);
    if (has_later_slots_) fill_later_slots(slots);
  }

 private:
  void fill_others(compiler::Bits* slots, SlotSet wanted, RngStream stream) const;
  void fill_later_slots(compiler::Bits* slots) const;

  const InstanceState& instance_;
  RandomKey<uint32_t> key_;
  bool local_;
  bool inherits_velocity_;
  bool has_origin_ = false;
  bool has_later_slots_;
  float metre_;  // in the effect's units
  const Vector& position_;
  Vector previous_position_;
  Vector origin_{};
  std::optional<Quaternion> child_axes_;
  const Bindings& bindings_;
  const NeighbourView* neighbours_ = nullptr;
};

}  // namespace polymote
