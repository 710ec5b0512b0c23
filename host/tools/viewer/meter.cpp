#include "tools/viewer/meter.hpp"

#include <algorithm>
#include <utility>

#include "tools/viewer/pacer.hpp"

namespace polymote::viewer {
namespace {

constexpr double sample_interval = 0.1;

void add_sample(History& history, double& seconds, uint64_t steps) {
  std::shift_left(history.begin(), history.end(), 1);
  history.back() = static_cast<float>(1000 * std::max(std::exchange(seconds, 0), 0.0) / static_cast<double>(steps));
}

}  // namespace

const History& Reading::history_of(const CallbackStatus& callback) const {
  return milliseconds.at(
      static_cast<size_t>(std::find(hook_names.begin(), hook_names.end(), callback.name) - hook_names.begin()));
}

void Meter::follow(const Scene& scene) {
  scene_ = &scene;
  stale_ = true;
  std::map<live::Owner, Tally> earlier = std::exchange(emitters_, {});
  for (const EffectDescription& effect : scene.description().effects) {
    for (size_t index = 0; index < effect.emitters.size(); ++index) {
      const live::Owner owner{effect.file, effect.emitters[index].name};
      Tally& tally = emitters_[owner] = std::move(earlier[owner]);
      tally.instances.clear();
      tally.index = index;
    }
  }
  for (const Playing& playing : scene.effects()) {
    const EffectDescription& effect = playing.instance.description();
    for (const EmitterDescription& emitter : effect.emitters) {
      emitters_.at({effect.file, emitter.name}).instances.push_back(&playing.instance);
    }
  }
  count();
}

void Meter::start() {
  add_totals(-1);
  started_at_step_ = scene_->steps();
  started_at_ = seconds_now();
}

void Meter::stop() {
  const double now = seconds_now();
  add_totals(1);
  if (scene_->steps() == started_at_step_) return;
  seconds_ += now - started_at_;
  steps_ += scene_->steps() - started_at_step_;
  count();

  // Only after a step is it known how the callbacks run, since `tick` may set up what they need.
  const bool due = now - sampled_at_ >= sample_interval;
  if (std::exchange(stale_, false) || due) read_tiers();
  if (!due) return;
  sample();
  sampled_at_ = now;
}

void Meter::add_totals(double sign) {
  for (auto& [owner, tally] : emitters_) {
    for (const Instance* instance : tally.instances) {
      const EmitterState emitter = instance->emitter(tally.index, Readback::none);
      for (size_t hook = 0; hook < hook_names.size(); ++hook) tally.seconds.at(hook) += sign * emitter.seconds.at(hook);
    }
  }
}

void Meter::count() {
  live_ = 0;
  for (auto& [owner, tally] : emitters_) {
    Reading& reading = tally.reading;
    reading.instances = tally.instances.size();
    reading.live = reading.dropped = reading.lost = 0;
    reading.failed = false;
    for (const Instance* instance : tally.instances) {
      const EmitterState emitter = instance->emitter(tally.index, Readback::none);
      reading.language = emitter.language;
      reading.live += emitter.alive;
      reading.dropped += emitter.dropped;
      reading.lost += emitter.lost;
      reading.failed = reading.failed || emitter.failed;
    }
    live_ += reading.live;
  }
}

void Meter::read_tiers() {
  for (auto& [owner, tally] : emitters_) {
    if (tally.instances.empty() || tally.reading.failed) continue;
    try {
      tally.reading.callbacks = tally.instances.front()->callbacks(tally.index);
    } catch (const Error&) {
      tally.reading.callbacks.clear();  // The step that needs the callback will report it.
    }
  }
}

void Meter::sample() {
  add_sample(step_milliseconds_, seconds_, steps_);
  for (auto& [owner, tally] : emitters_) {
    for (size_t hook = 0; hook < hook_names.size(); ++hook) {
      add_sample(tally.reading.milliseconds.at(hook), tally.seconds.at(hook), steps_);
    }
  }
  steps_ = 0;
}

}  // namespace polymote::viewer
