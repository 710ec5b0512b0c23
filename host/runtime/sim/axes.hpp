// The axes that a flat or oriented particle keeps from its birth: those of its effect, of a surface, or of its parent.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/maths/pose.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

/// A quaternion, as the columns `internal::axes` hold it.
using Axes = std::array<float, 4>;

inline constexpr Axes unturned_axes{0, 0, 0, 1};

Axes to_axes(const Quaternion& rotation);

/// Where the children that a particle has in some emitter get their axes from.
enum class AxesSource : uint8_t {
  none,
  effect,
  surface,  // the one that the particle has hit, or else level ground
  parent,
};

AxesSource axes_source_of(const EmitterDescription& emitter);

/// A particle that is having children. Its directions are in the frame of its rows.
struct AxesParent {
  bool local = false;
  Axes axes = unturned_axes;
  std::optional<Vector> normal;  // of the surface that it has hit
};

/// In the frame of the child's rows. `effect` is the effect's rotation.
Axes axes_of_child(AxesSource source, bool local, const AxesParent& parent, const Quaternion& effect);

}  // namespace polymote
