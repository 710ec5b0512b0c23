#include "runtime/sim/instance.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sim/emitter.hpp"

namespace polymote {

Instance::Instance(Effect& effect, uint64_t seed, const InstanceOptions& options)
    : effect_(effect), seed_(seed), pose_(options.pose), next_pose_(options.pose) {
  for (const Param& param : description().params) params_.push_back(param.value);
  std::copy(options.params.begin(), options.params.end(), params_.begin());
  const Emitter::InstanceContext context{params_, log_, seed, options, 0};
  for (const auto& compiled : effect.emitters_) emitters_.push_back(std::make_unique<Emitter>(*compiled, context));
  if (!options.playing) {
    stop();
    return;
  }
  const auto prewarm = static_cast<uint64_t>(std::llround(description().prewarm * description().steps_per_second));
  while (steps_ < prewarm && step()) continue;
  if (prewarm > 0) wait_for_gpu();
  prewarm_steps_ = steps_;
  log_.clear();  // the prewarm's events are not sent
}

Instance::~Instance() = default;

template <class Work>
void Instance::for_each_emitter(Work work) {
  for (size_t i = 0; i < emitters_.size(); ++i) {
    Emitter& emitter = *emitters_[i];
    try {
      if (!emitter.failed()) work(emitter);
    } catch (const Error& error) {
      emitter.fail();
      effect_.emitters_[i]->report(error.diagnostic());
    }
  }
}

bool Instance::step() {
  const TimeStep step(steps_++, description().steps_per_second);
  log_.clear();
  for_each_emitter([&](Emitter& emitter) { emitter.tick(step, pose_, next_pose_); });
  pose_ = next_pose_;
  for_each_emitter([](Emitter& emitter) { emitter.simulator().advance(); });
  for_each_emitter([](Emitter& emitter) { emitter.simulator().spawn(emitter.spawner()); });
  for_each_emitter([](Emitter& emitter) { emitter.simulator().run_on_death(); });
  dispatch_events();
  for_each_emitter([](Emitter& emitter) { emitter.simulator().end_step(); });

  // Skip a failed emitter's births, so that they do not all arrive after its script is fixed.
  for (const auto& emitter : emitters_) {
    if (emitter->failed()) emitter->spawner().take(step, {});
  }
  return !failed();
}

bool Instance::wait_for_gpu() {
  for_each_emitter([](Emitter& emitter) { emitter.simulator().wait_for_gpu(); });
  return !failed();
}

bool Instance::failed() const {
  return std::any_of(emitters_.begin(), emitters_.end(), [](const auto& emitter) { return emitter->failed(); });
}

void Instance::dispatch_events() {
  for (size_t sender = 0; sender < emitters_.size(); ++sender) {
    if (emitters_[sender]->failed()) continue;
    EventQueue& queue = emitters_[sender]->queue();
    for (const QueuedEvent& queued : queue.take()) {
      if (queued.is_event) {
        log_.add(queued.target, sender, {queued.position[0], queued.position[1], queued.position[2]});
      } else if (Emitter& target = *emitters_[queued.target]; !target.failed()) {
        target.queue_spawn(queue.spawn_event(queued));
      }
    }
  }
  for_each_emitter([](Emitter& emitter) { emitter.spawn_children(); });
}

void Instance::stop() {
  stopped_ = true;
  for (const auto& emitter : emitters_) emitter->spawner().stop();
}

void Instance::play() {
  stopped_ = false;
  for (const auto& emitter : emitters_) emitter->spawner().restart(time());
}

void Instance::burst(size_t emitter, uint64_t count) { emitters_.at(emitter)->spawner().add_burst(count); }

void Instance::clear() {
  for (const auto& emitter : emitters_) emitter->clear();
}

void Instance::compile_ahead() {
  for (const auto& emitter : emitters_) {
    if (!emitter->failed()) emitter->simulator().compile_ahead();
  }
}

bool Instance::finished() const {
  return std::all_of(emitters_.begin(), emitters_.end(), [&](const auto& emitter) {
    return emitter->failed() ? !emitter->spawner().pending(time()) : emitter->finished(time());
  });
}

EmitterState Instance::emitter(size_t index, Readback detail) const { return emitters_.at(index)->state(detail); }

std::vector<CallbackStatus> Instance::callbacks(size_t emitter) { return emitters_.at(emitter)->callbacks(); }

std::string Instance::dump_ir(size_t emitter) { return emitters_.at(emitter)->simulator().dump_ir(); }

std::string Instance::dump_glsl(size_t emitter) { return emitters_.at(emitter)->simulator().dump_glsl(); }

}  // namespace polymote
