#include "runtime/sim/emitter_frame.hpp"

#include <algorithm>

#include "runtime/compiler/ir/scalar.hpp"

namespace polymote {
namespace {

void put(compiler::Bits* slots, std::span<const double> values) {
  for (const double value : values) *slots++ = compiler::bits_of(value);
}

void put(compiler::Bits* slots, const Pose& pose) {
  put(slots, pose.position);
  put(slots + pose.position.size(), pose.rotation);
}

}  // namespace

EmitterFrame::EmitterFrame(const EmitterDescription& emitter, RandomKey<uint32_t> key, const Vector& position,
                           const Pose& effect)
    : emitter_(emitter), key_(key), position_(position), previous_position_(position), from_(effect), to_(effect) {}

void EmitterFrame::begin(const TimeStep& step, const Pose& from, const Pose& to) {
  step_ = step;
  previous_position_ = position_;
  from_ = from;
  to_ = to;
}

void EmitterFrame::build_uniforms() {
  needs_placing_ = !local() && (emitter_.inherit_velocity != 0 || from_ != Pose{} || to_ != Pose{});
  const bool offsets = !local() && !needs_placing_;
  put(&slots_[slot::start], std::array{step_.start, step_.end, step_.dt});
  put(&slots_[slot::origin], offsets ? previous_position_ : Vector{});
  put(&slots_[slot::travel], offsets ? position_ - previous_position_ : Vector{});
  put(&slots_[slot::frame], local() ? frame_at(1) : to_);
  put(&slots_[slot::previous_frame], from_);
}

Pose EmitterFrame::frame_at(double fraction) const {
  const Pose effect = between(from_, to_, fraction);
  const Vector position = fraction >= 1 ? position_ : previous_position_ + (position_ - previous_position_) * fraction;
  return {effect.to_outer(position), effect.rotation};
}

Slots EmitterFrame::slots(RngStream stream) const {
  Slots slots = slots_;
  const RandomKey<uint32_t> keyed = key(stream);
  slots[slot::random_low] = keyed.low;
  slots[slot::random_high] = keyed.high;
  return slots;
}

Slots EmitterFrame::slots_for_children(RngStream stream) const {
  Slots unmoved = slots(stream);
  put(&unmoved[slot::origin], Vector{});
  put(&unmoved[slot::travel], Vector{});
  return unmoved;
}

void EmitterFrame::fill_placing(Uniforms& uniforms) const {
  uniforms.resize(std::max<size_t>(uniforms.size(), placing::count));
  std::copy(slots_.begin(), slots_.end(), uniforms.begin());
  put(&uniforms[slot::origin], previous_position_);
  put(&uniforms[slot::travel], position_ - previous_position_);
  put(&uniforms[placing::frame], Pose{to_.position, nearest_form(to_.rotation, from_.rotation)});
  put(&uniforms[placing::velocity], velocity());
}

void EmitterFrame::fill_placing_for_children(Uniforms& uniforms) const {
  fill_placing(uniforms);
  put(&uniforms[placing::frame], Pose{{}, child_axes_});
}

}  // namespace polymote
