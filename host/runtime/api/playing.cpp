#include "runtime/api/playing.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/api/convert.hpp"

namespace polymote::api {
namespace {

/// In steps. A game that passes 1/60 s, in either precision, gets one step of that length each time.
constexpr double rounding = 1e-5;

}  // namespace

void Playing::advance(double seconds, std::vector<EffectEvent>& events) {
  if (paused) return teleport(goal);
  const double length = seconds * instance->description().steps_per_second;
  if (length == 0) return;
  const double steps = std::floor(owed + length + rounding);
  for (uint64_t step = 1; step <= static_cast<uint64_t>(steps); ++step) {
    const double share = (static_cast<double>(step) - owed) / length;
    instance->move_to(here == goal || share > 1 - rounding ? goal : between(here, goal, share));
    instance->step();
    for (const Event& event : instance->events()) {
      events.push_back({id, instance->description().emitters[event.emitter].name, std::string(event.name),
                        to_public(event.position)});
    }
  }
  owed += length - steps;
  if (steps > 0 && owed < rounding) owed = 0;
  here = goal;
}

void Playing::skip(double share) {
  if (here == goal) return;
  here = between(here, goal, share);
  instance->teleport(here);
}

void Playing::teleport(const Pose& pose) {
  here = goal = pose;
  instance->teleport(pose);
}

}  // namespace polymote::api
