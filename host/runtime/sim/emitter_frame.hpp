// An emitter's way through the step in hand, and the uniforms that tell its kernels about it.
#pragma once

#include <array>

#include "common/maths/pose.hpp"
#include "common/maths/vector.hpp"
#include "runtime/script/random.hpp"
#include "runtime/sim/kernels/compiled_kernel.hpp"
#include "runtime/sim/spawner.hpp"

namespace polymote {

using Slots = std::array<compiler::Bits, slot::count>;

class EmitterFrame {
 public:
  /// `position` is the emitter's in its effect, where scripts can change it.
  EmitterFrame(const EmitterDescription& emitter, RandomKey<uint32_t> key, const Vector& position, const Pose& effect);

  /// Before `tick`, with the effect's poses at the two ends of the step; and after it.
  void begin(const Step& step, const Pose& from, const Pose& to);
  void build_uniforms();

  const Step& step() const { return step_; }
  RandomKey<uint32_t> key(RngStream stream) const { return stream_key(key_, step_.index, stream); }

  /// The emitter's frame in the world, this far through the step.
  Pose frame_at(double fraction) const;
  /// The frame that its particles are in.
  Pose space_at(double fraction) const { return local() ? frame_at(fraction) : Pose{}; }
  Vector travel() const { return frame_at(1).position - frame_at(0).position; }
  Vector velocity() const { return step_.dt > 0 ? travel() * (1 / step_.dt) : Vector{}; }
  bool local() const { return emitter_.space == Space::local; }

  /// Whether its own births need KernelBuilder::place_in_world, since adding its position is not enough.
  bool needs_placing() const { return needs_placing_; }

  /// Whether this step ends with KernelBuilder::wrap_angles.
  bool wraps_angles() const { return (step_.index + 1) % wrapping::steps == 0 && step_.end >= wrapping::age; }

  /// The axes, in the world, in which the children that are being born get `init`.
  const Quaternion& child_axes() const { return child_axes_; }
  void set_child_axes(const Quaternion& axes) { child_axes_ = axes; }

  /// With these, `init` is followed by adding the emitter's position unless that is left to a placing pass.
  Slots slots(RngStream stream) const;
  /// The same without the emitter's position, which plays no part in a child's.
  Slots slots_for_children(RngStream stream) const;
  void fill_placing(Uniforms& uniforms) const;
  void fill_placing_for_children(Uniforms& uniforms) const;

 private:
  const EmitterDescription& emitter_;
  RandomKey<uint32_t> key_;
  const Vector& position_;

  Step step_;
  Vector previous_position_;
  Pose from_;
  Pose to_;
  Quaternion child_axes_ = no_rotation;
  bool needs_placing_ = false;
  Slots slots_{};
};

}  // namespace polymote
