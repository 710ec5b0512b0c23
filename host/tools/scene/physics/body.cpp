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
  reset_motion();
}

void Body::begin_step() {
  earlier_pose_ = pose_;
  teleported_ = false;
  reset_motion();
}

void Body::translate(const Vector& move) {
  if (!is_controller_) return place(pose_.position + move);
  Controller moving = controller();
  moving.move(move);
  place(pose_.position + moving.moved());
}

void Body::turn_to(const Quaternion& rotation) {
  Vector position = pose_.position;
  if (is_controller_ && rotation != pose_.rotation) {
    Controller moving = controller();
    if (!moving.depenetrate(Box::upright_at({position, rotation}, description_.size), description_.step_height)) return;
    position = position + moving.moved();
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
  Controller moving = controller();
  moving.depenetrate(box(), endless);
  place(pose_.position + moving.moved());
}

void Body::fall(double gravity, double dt) {
  if (!is_controller_) return;
  const double distance = (fall_speed_ + gravity * dt / 2) * dt;
  Controller moving = controller();
  fall_speed_ = moving.fall(distance) ? 0 : fall_speed_ + gravity * dt;
  place(pose_.position + moving.moved());
}

Box Body::box() const {
  return is_controller_ ? Box::upright_at(pose_, description_.size) : Box::at(pose_, description_.size);
}

Controller Body::controller() const { return {box(), description_.step_height, solids_, solid_}; }

void Body::place(const Vector& position) {
  pose_.position = each_axis([&](size_t axis) { return std::clamp(position[axis], -world_extent, world_extent); });
  if (solid_) solids_.move(*solid_, box());
  if (teleported_) reset_motion();
}

void Body::reset_motion() {
  if (solid_) solids_.reset_motion(*solid_);
}

}  // namespace polymote
