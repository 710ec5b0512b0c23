#include "runtime/api/playing.hpp"

#include <algorithm>
#include <cstring>

namespace polymote::api {

void EventList::clear() {
  events_.items.clear();
  names_.clear();
  published_ = 0;
}

void EventList::add(pm_instance_id id, const Instance& instance) {
  for (const Event& event : instance.events()) {
    events_.items.push_back({.instance = id, .position = to_public(event.position)});
    names_.append(instance.description().emitters[event.emitter].name.c_str()).push_back('\0');
    names_.append(event.name.substr(0, event.name.find('\0'))).push_back('\0');
  }
}

void EventList::publish() {
  const char* next = names_.data();
  const auto take = [&] { return std::exchange(next, next + std::strlen(next) + 1); };
  for (pm_effect_event& event : events_.items) {
    event.emitter = take();
    event.name = take();
  }
  events_.point();
  published_ = events_.items.size();
}

void Playing::advance(double seconds, EventList& events) {
  if (paused) return teleport(goal);
  if (seconds == 0) return;
  clock.advance(seconds * instance->description().steps_per_second, [&](double fraction) {
    instance->move_to(here == goal || fraction == 1 ? goal : between(here, goal, fraction));
    instance->step();
    events.add(id, *instance);
    shown_alpha = 0;
  });
  shown_alpha = std::max(shown_alpha, clock.alpha());  // a single step has shown its end already
  here = goal;
}

void Playing::single_step(EventList& events) {
  instance->move_to(here = goal);
  instance->step();
  events.add(id, *instance);
  shown_alpha = 1;
}

void Playing::skip(double fraction) {
  if (here == goal) return;
  here = between(here, goal, fraction);
  instance->teleport(here);
}

void Playing::teleport(const Pose& pose) {
  here = goal = pose;
  instance->teleport(pose);
}

}  // namespace polymote::api
