#include "tools/scene/physics/body.hpp"

#include <algorithm>

#include "common/maths/vector.hpp"
#include "common/toml/range.hpp"

namespace polymote {

Body::Body(const ObjectDescription& description, Solids& solids)
    : pose_(description.pose),
      earlier_pose_(pose_),
      description_(description),
      solids_(solids),
      is_controller_(description.controller) {
  if (description.solid) solid_ = solids.add(box(), description.bounce, description.friction);
}

void Body::migrate_from(const Body& earlier) {
  if (description_.pose != earlier.description_.pose) return;
  pose_ = earlier.pose_;
  earlier_pose_ = earlier.earlier_pose();
  fall_speed_ = earlier.fall_speed_;
  place(pose_.position);
  stand();
}

void Body::begin_step() {
  earlier_pose_ = pose_;
  teleported_ = false;
  stand();
}

void Body::translate(const Vector& move) {
  if (!is_controller_) return place(pose_.position + move);
  Controller walker = controller();
  walker.move(move);
  place(pose_.position + walker.moved());
}

void Body::turn_to(const Quaternion& rotation) {
  Vector position = pose_.position;
  if (is_controller_ && rotation != pose_.rotation) {
    Controller turner = controller();
    if (!turner.make_room(Box::upright_at({position, rotation}, description_.size), description_.step_height)) return;
    position = position + turner.moved();
  }
  pose_.rotation = rotation;
  place(position);
}

void Body::teleport(const Vector& position) {
  teleported_ = true;
  fall_speed_ = 0;
  place(position);
  resolve_overlaps();
}

void Body::resolve_overlaps() {
  if (!is_controller_) return;
  Controller escaper = controller();
  escaper.make_room(box(), endless);
  place(pose_.position + escaper.moved());
}

void Body::fall(double gravity, double dt) {
  if (!is_controller_) return;
  const double distance = (fall_speed_ + gravity * dt / 2) * dt;
  Controller faller = controller();
  fall_speed_ = faller.fall(distance) ? 0 : fall_speed_ + gravity * dt;
  place(pose_.position + faller.moved());
}

Box Body::box() const {
  return is_controller_ ? Box::upright_at(pose_, description_.size) : Box::at(pose_, description_.size);
}

Controller Body::controller() const { return {box(), description_.step_height, solids_, solid_}; }

void Body::place(const Vector& position) {
  pose_.position = each_axis([&](size_t axis) { return std::clamp(position[axis], -world_extent, world_extent); });
  if (solid_) solids_.move(*solid_, box());
  if (teleported_) stand();
}

void Body::stand() {
  if (solid_) solids_.stand(*solid_);
}

}  // namespace polymote
