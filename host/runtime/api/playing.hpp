// An instance on the game's clock: it takes fixed steps as real time passes, along the path that the game moves it on.
#pragma once

#include <polymote/polymote.hpp>

#include <memory>
#include <vector>

#include "runtime/api/edition.hpp"

namespace polymote::api {

struct Loaded {
  EffectId id;
  std::unique_ptr<Edition> edition;
};

struct Playing {
  /// Adds its steps' events. Errors go to the runtime's `report`.
  void advance(double seconds, std::vector<EffectEvent>& events);

  void teleport(const Pose& pose);
  /// Jumps this share of the way to its goal, so that time which is cut does not add to its speed.
  void skip(double share);

  /// How far through its last step a frame should show it, so that it moves evenly, one step behind real time.
  double share() const { return loaded->edition->recipe.instances.interpolate ? owed : 1; }

  InstanceId id;
  Loaded* loaded = nullptr;
  std::unique_ptr<Instance> instance;
  bool keep = false;
  bool paused = false;

  Pose here;        // at the end of the last `advance`
  Pose goal;        // at the end of the next
  double owed = 0;  // real time that has not been simulated yet, in steps; below 1
};

}  // namespace polymote::api
