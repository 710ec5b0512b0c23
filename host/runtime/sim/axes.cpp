#include "runtime/sim/axes.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "runtime/asset/rotation.hpp"

namespace polymote {
namespace {

/// The part of a rotation that is about +Y.
glm::dquat yaw_of(const glm::dquat& rotation) {
  const double length = std::hypot(rotation.w, rotation.y);
  return length > 1e-6 ? glm::dquat(rotation.w / length, 0, rotation.y / length, 0) : glm::dquat(1, 0, 0, 0);
}

/// Turns +Y to the normal. On a slope the mark keeps its yaw, and on a wall its top, which is -Z, points up.
glm::dquat on_surface(const glm::dvec3& normal, const glm::dquat& yaw) {
  constexpr double steep = 0.7;
  const double across = std::hypot(normal.x, normal.z);
  if (normal.y > 0 && across < 1e-4) return yaw;  // level ground, whose normal a mesh or a height field has rounded
  if (normal.y > steep) return glm::normalize(glm::dquat(1 + normal.y, normal.z, 0, -normal.x)) * yaw;
  const glm::dquat facing = across < 1e-4 ? yaw : glm::angleAxis(std::atan2(normal.x, normal.z), glm::dvec3(0, 1, 0));
  return facing * glm::angleAxis(std::atan2(across, normal.y), glm::dvec3(1, 0, 0));
}

}  // namespace

Axes to_axes(const Quaternion& rotation) {
  const auto [x, y, z, w] = rotation;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

AxesSource axes_source_of(const EmitterDescription& emitter) {
  if (!emitter.has_axes()) return AxesSource::none;
  // A turn about Y alone leaves a mark on its surface.
  if (inherits_rotation(emitter, 0) || inherits_rotation(emitter, 2)) return AxesSource::parent;
  return emitter.look.align == Align::flat ? AxesSource::surface : AxesSource::effect;
}

Axes axes_of_child(AxesSource source, bool local, const AxesParent& parent, const Quaternion& effect) {
  const bool is_plain = source != AxesSource::parent && (source != AxesSource::surface || !parent.normal);
  if (is_plain && (local || effect == no_rotation)) return unturned_axes;
  const bool is_on_floor = source == AxesSource::surface && parent.normal == Vector{0, 1, 0};
  if (is_on_floor && effect == no_rotation) return unturned_axes;
  if (source == AxesSource::parent && local == parent.local) return parent.axes;

  const glm::dquat turn(effect[3], effect[0], effect[1], effect[2]);
  const glm::dquat outwards = parent.local ? turn : glm::dquat(1, 0, 0, 0);
  glm::dquat axes = turn;
  if (source == AxesSource::parent) {
    axes = outwards * glm::dquat(parent.axes[3], parent.axes[0], parent.axes[1], parent.axes[2]);
  } else if (source == AxesSource::surface) {
    const auto [x, y, z] = parent.normal.value_or(Vector{0, 1, 0});
    axes = parent.normal ? on_surface(outwards * glm::dvec3(x, y, z), yaw_of(turn)) : yaw_of(turn);
  }
  if (local) axes = glm::conjugate(turn) * axes;
  return to_axes({axes.x, axes.y, axes.z, axes.w});
}

}  // namespace polymote
