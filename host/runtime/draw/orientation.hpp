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
  return look.align == Align::oriented || look.mesh.has_value();
}

/// For any other item: what is added to a sprite's angle in pm_sprite::orientation, and its other two values.
glm::vec3 orientation_of(const DrawItem& item, const Viewpoint& viewpoint);

/// The turn that the frame of the rows gives a particle. For one that faces the camera, that is only a roll about Z.
glm::quat outer_turn(const DrawItem& item, const Viewpoint& viewpoint);

/// The turn that points +Z back along the camera's view, and +Y up in it.
glm::quat facing(const Viewpoint& viewpoint);

/// The distance from a sprite's position to its corners is at most this fraction of its width plus its height.
inline float reach_of(const Look& look) {
  return static_cast<float>(0.5 + std::max(std::abs(look.pivot[0] - 0.5), std::abs(look.pivot[1] - 0.5)));
}

}  // namespace polymote::drawing
