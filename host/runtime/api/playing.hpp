// An instance on the game's clock: it takes fixed steps as real time passes, along the path that the game moves it on.
#pragma once

#include <memory>
#include <string>

#include "common/fixed_step_clock.hpp"
#include "runtime/api/compiled_effect.hpp"

namespace polymote::drawing {
struct LoadedLooks;
}

namespace polymote::api {

/// The events of one call. It copies their names, since the instance that sent one may be removed in that call.
class EventList {
 public:
  void clear();
  void add(pm_instance_id id, const Instance& instance);
  /// Lets the game see those that have been added.
  void publish();

  size_t size() const { return published_; }
  const pm_effect_event* const* data() const { return events_.pointers.data(); }

 private:
  PointerArray<pm_effect_event> events_{.pointers = {nullptr}};
  std::string names_;  // of each event's emitter and of the event, each with its NUL
  size_t published_ = 0;
};

struct LoadedEffect {
  pm_effect_id id = 0;
  std::unique_ptr<CompiledEffect> compiled;     // a reload replaces it
  std::shared_ptr<drawing::LoadedLooks> looks;  // null until it is first drawn
};

/// Errors in its steps go to the runtime's `report`.
struct Playing {
  void advance(double seconds, EventList& events);
  void single_step(EventList& events);

  void teleport(const Pose& pose);
  /// Jumps this fraction of the way to its goal, so that time which is cut does not add to its speed.
  void skip(double fraction);

  /// How far through its last step a frame shows it.
  double alpha() const { return effect->compiled->settings.instances.interpolate ? shown_alpha : 1; }

  pm_instance_id id = 0;
  LoadedEffect* effect = nullptr;
  std::unique_ptr<Instance> instance;
  bool keep = false;
  bool paused = false;

  Pose here;  // at the end of the last `advance`
  Pose goal;  // at the end of the next
  FixedStepClock clock;
  double shown_alpha = 0;
};

}  // namespace polymote::api
