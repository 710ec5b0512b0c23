// An object's pose, and its movement: free, or as a character controller.
#pragma once

#include <optional>

#include "tools/scene/description.hpp"
#include "tools/scene/physics/controller.hpp"
#include "tools/scene/physics/solids.hpp"

namespace polymote {

/// A solid body keeps its box among the solids up to date. They and the description outlive it.
class Body {
 public:
  Body(const ObjectDescription& description, Solids& solids);

  /// Takes over the other body's state, unless the scene file now gives it another pose.
  void migrate_from(const Body& earlier);

  const Pose& pose() const { return pose_; }
  /// At the start of the last step, or the same as `pose` after a teleport.
  const Pose& earlier_pose() const { return teleported_ ? pose_ : earlier_pose_; }
  bool teleported() const { return teleported_; }

  void begin_step();
  void translate(const Vector& move);
  /// A controller makes room for the turn, and does not turn where there is none.
  void turn_to(const Quaternion& rotation);
  void teleport(const Vector& position);

  /// Takes a controller out of whatever it overlaps.
  void resolve_overlaps();
  /// Lets a controller fall for a step.
  void fall(double gravity, double dt);

 private:
  Box box() const;
  Controller controller() const;
  void place(const Vector& position);
  void reset_motion();

  Pose pose_;
  Pose earlier_pose_;
  const ObjectDescription& description_;
  Solids& solids_;
  std::optional<size_t> solid_;  // its index among them
  double fall_speed_ = 0;
  bool is_controller_;
  bool teleported_ = false;
};

}  // namespace polymote
