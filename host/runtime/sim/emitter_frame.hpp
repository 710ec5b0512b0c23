// An emitter's transform during the current step, and the uniforms that pass it to kernels.
#pragma once

#include <array>

#include "common/maths/pose.hpp"
#include "common/maths/vector.hpp"
#include "runtime/script/random.hpp"
#include "runtime/sim/compile/compiled_kernel.hpp"
#include "runtime/sim/time_step.hpp"

namespace polymote {

using Slots = std::array<compiler::Bits, slot::count>;

class EmitterFrame {
 public:
  /// `position` is the emitter's position within its effect. It is held by reference, since scripts change it.
  EmitterFrame(const EmitterDescription& emitter, RandomKey<uint32_t> key, const Vector& position, const Pose& effect);

  /// Call `begin` before `tick`, with the effect's poses at the two ends of the step, and `build_uniforms` after
  /// `tick`.
  void begin(const TimeStep& step, const Pose& from, const Pose& to);
  void build_uniforms();

  const TimeStep& step() const { return step_; }
  RandomKey<uint32_t> key(RngStream stream) const { return stream_key(key_, step_.index, stream); }

  /// The emitter's frame in the world, this far through the step.
  Pose frame_at(double fraction) const;
  /// The coordinate frame of the emitter's particles.
  Pose space_at(double fraction) const { return local() ? frame_at(fraction) : Pose{}; }
  Vector travel() const { return frame_at(1).position - frame_at(0).position; }
  Vector velocity() const { return step_.dt > 0 ? travel() * (1 / step_.dt) : Vector{}; }
  bool local() const { return emitter_.space == Space::local; }

  /// Whether spawned particles need Builtin::place_in_world, since adding the emitter's position is not enough.
  bool needs_placing() const { return needs_placing_; }

  /// Whether this step ends with Builtin::wrap_angles.
  bool wraps_angles() const { return (step_.index + 1) % wrapping::steps == 0 && step_.end >= wrapping::age; }

  /// The world orientation in which `init` runs for the children that are being spawned.
  const Quaternion& child_axes() const { return child_axes_; }
  void set_child_axes(const Quaternion& axes) { child_axes_ = axes; }

  /// The uniforms for a kernel. Their origin and travel are zero if the space is local or `needs_placing`.
  Slots slots(RngStream stream) const;
  /// The same without the emitter's position, since a child starts at its parent.
  Slots slots_for_children(RngStream stream) const;
  void fill_placing(Uniforms& uniforms) const;
  void fill_placing_for_children(Uniforms& uniforms) const;

 private:
  const EmitterDescription& emitter_;
  RandomKey<uint32_t> key_;
  const Vector& position_;

  TimeStep step_;
  Vector previous_position_;
  Pose from_;
  Pose to_;
  Quaternion child_axes_ = no_rotation;
  bool needs_placing_ = false;
  Slots slots_{};
};

}  // namespace polymote
