// Runs the steps that have fallen due, in rounds: each round is one step of every instance that still has one to run.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/api/play/playing.hpp"
#include "runtime/sim/step/stepper.hpp"

namespace polymote::api {

class Scheduler {
 public:
  explicit Scheduler(Runtime& runtime) : stepper_(Stepper::of(runtime)) {}

  /// Forgets what was added for a run that threw.
  void clear();
  /// Instances are added in the order of play. One that is behind first runs as many steps as it may to catch up.
  void add(Playing& playing, const DueSteps& due);
  void run(EventList& events);

  /// Runs the steps that one instance is behind by, and sends no events.
  void catch_up(Playing& playing, uint64_t most_steps = UINT64_MAX);

 private:
  struct Due {
    Playing* playing;
    DueSteps steps;
  };

  struct Behind {
    Playing* playing;
    uint64_t most_steps;
  };

  void run_catch_up(EventList* events);
  void end_round(uint64_t round, EventList& events);

  Stepper& stepper_;
  std::vector<Behind> behind_;
  std::vector<Due> due_;
  std::vector<Instance*> batch_;
};

}  // namespace polymote::api
