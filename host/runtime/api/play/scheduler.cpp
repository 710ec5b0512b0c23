#include "runtime/api/play/scheduler.hpp"

#include "runtime/platform/processor.hpp"

namespace polymote::api {

void Scheduler::clear() {
  behind_.clear();
  due_.clear();
  batch_.clear();
}

void Scheduler::add(Playing& playing, const DueSteps& due) {
  if (playing.catching_up()) behind_.push_back({&playing, playing.catch_up_steps() + due.count});
  if (due.count > 0) due_.push_back({&playing, due});
}

void Scheduler::run(EventList& events) {
  run_catch_up(&events);
  for (uint64_t round = 1; !due_.empty(); ++round) {
    for (const auto& [playing, steps] : due_) playing->begin_step(steps.fraction(round), batch_);
    stepper_.step(batch_);
    end_round(round, events);
    batch_.clear();
  }
}

// The step has pushed the instances out of the cache, and each is reached through its handle's object.
void Scheduler::end_round(uint64_t round, EventList& events) {
  constexpr size_t lead = 12;
  size_t kept = 0;
  for (size_t index = 0; index < due_.size(); ++index) {
    if (index + lead < due_.size()) due_[index + lead].playing->prefetch();
    if (index + lead < batch_.size()) batch_[index + lead]->prefetch_readings();
    const Due& due = due_[index];
    due.playing->end_step(events);
    if (round == due.steps.count) {
      due.playing->end_steps();
    } else {
      due_[kept++] = due;
    }
  }
  due_.resize(kept);
}

void Scheduler::catch_up(Playing& playing, uint64_t most_steps) {
  clear();
  if (playing.catching_up()) behind_.push_back({&playing, most_steps});
  run_catch_up(nullptr);
}

void Scheduler::run_catch_up(EventList* events) {
  for (uint64_t round = 1; !behind_.empty(); ++round) {
    for (const Behind& behind : behind_) behind.playing->begin_catch_up_step(batch_);
    stepper_.step(batch_);
    batch_.clear();
    std::erase_if(behind_, [&](const Behind& behind) {
      behind.playing->end_catch_up_step(events);
      return round >= behind.most_steps || !behind.playing->catching_up();
    });
  }
}

}  // namespace polymote::api
