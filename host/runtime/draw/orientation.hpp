// How an item's particles are turned, as far as that is the same for all of them.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "runtime/draw/draw_item.hpp"

namespace polymote::drawing {

/// Whether each particle's orientation has to be worked out as a quaternion.
inline bool needs_quaternions(const DrawItem& item) {
  const Look& look = item.look();
  if (look.align == Align::flat && (item.particles.has(internal::axes) || item.particles.layout().rotation() != 0))
    return true;
  return look.align == Align::oriented || look.mesh != nullptr;
}

/// For any other item: what is added to a sprite's angle in pm_sprite::orientation, and its other two values.
glm::vec3 orientation_of(const DrawItem& item, const Viewpoint& viewpoint);

/// Whether a camera sees the plane of a 2D effect from the back, as one does whose projection turns Y down.
bool sees_from_behind(const DrawItem& item, const Viewpoint& viewpoint, Align align);

/// Whether the records must mirror the texture. A 2D effect's top is towards -Y and its right towards +X for any
/// camera.
inline bool is_flipped(const DrawItem& item, const Viewpoint& viewpoint, Align align) {
  return item.description.in_pixels ? sees_from_behind(item, viewpoint, align) : item.frame.mirrored;
}

/// The turn that puts the top of a 2D effect's mesh or oriented sprite towards -Y. It comes before any other.
inline glm::quat upright_turn(const DrawItem& item) {
  if (!item.description.in_pixels) return {1, 0, 0, 0};
  return item.look().align == Align::velocity ? glm::quat(0, 0, 0, 1) : glm::quat(0, 1, 0, 0);
}

/// The turn that the frame of the rows gives a particle. For one that faces the camera, that is only a roll about Z.
glm::quat outer_turn(const DrawItem& item, const Viewpoint& viewpoint);

/// The turn that points +Z back along the camera's view, and +Y up in it.
glm::quat facing(const Viewpoint& viewpoint);

/// A shorter move in a step is never taken for a wrap, since a script that moves a particle by itself may make it.
constexpr float least_wrap(bool in_pixels) { return static_cast<float>(in_pixels ? pixels_per_metre / 2 : 0.5); }

/// The distance from a sprite's position to its corners is at most this fraction of its width plus its height.
inline float reach_of(const Look& look) {
  return static_cast<float>(0.5 + std::max(std::abs(look.pivot[0] - 0.5), std::abs(look.pivot[1] - 0.5)));
}

}  // namespace polymote::drawing
