#include "particles/journey.hpp"

#include <algorithm>

#include "kernel/scalar.hpp"

namespace polymote {
namespace {

void put(kernel::Bits* slots, std::span<const double> values) {
  for (const double value : values) *slots++ = kernel::bits_of(value);
}

void put(kernel::Bits* slots, const Pose& pose) {
  put(slots, pose.position);
  put(slots + pose.position.size(), pose.rotation);
}

}  // namespace

Journey::Journey(const EmitterDescription& emitter, RandomKey<uint32_t> key, const Vector& position, const Pose& effect)
    : emitter_(emitter), key_(key), position_(position), earlier_position_(position), from_(effect), to_(effect) {}

void Journey::begin(const Step& step, const Pose& from, const Pose& to) {
  step_ = step;
  earlier_position_ = position_;
  from_ = from;
  to_ = to;
}

void Journey::settle() {
  needs_placing_ = !local() && (emitter_.inherit_velocity != 0 || from_ != Pose{} || to_ != Pose{});
  const bool offsets = !local() && !needs_placing_;
  put(&slots_[slot::start], std::array{step_.start, step_.end, step_.dt});
  put(&slots_[slot::origin], offsets ? earlier_position_ : Vector{});
  put(&slots_[slot::travel], offsets ? position_ - earlier_position_ : Vector{});
  put(&slots_[slot::frame], local() ? frame_at(1) : to_);
  put(&slots_[slot::earlier_frame], from_);
}

Pose Journey::frame_at(double share) const {
  const Pose effect = between(from_, to_, share);
  const Vector position = share >= 1 ? position_ : earlier_position_ + (position_ - earlier_position_) * share;
  return {effect.to_outer(position), effect.rotation};
}

Slots Journey::slots(Stream stream) const {
  Slots slots = slots_;
  const RandomKey<uint32_t> keyed = key(stream);
  slots[slot::random_low] = keyed.low;
  slots[slot::random_high] = keyed.high;
  return slots;
}

Slots Journey::slots_for_children(Stream stream) const {
  Slots unmoved = slots(stream);
  put(&unmoved[slot::origin], Vector{});
  put(&unmoved[slot::travel], Vector{});
  return unmoved;
}

void Journey::fill_placing(Uniforms& uniforms) const {
  uniforms.resize(std::max<size_t>(uniforms.size(), placing::count));
  std::copy(slots_.begin(), slots_.end(), uniforms.begin());
  put(&uniforms[slot::origin], earlier_position_);
  put(&uniforms[slot::travel], position_ - earlier_position_);
  put(&uniforms[placing::frame], Pose{to_.position, nearest_form(to_.rotation, from_.rotation)});
  put(&uniforms[placing::velocity], velocity());
}

void Journey::fill_placing_for_children(Uniforms& uniforms) const {
  fill_placing(uniforms);
  put(&uniforms[placing::frame], Pose{{}, child_axes_});
}

}  // namespace polymote
