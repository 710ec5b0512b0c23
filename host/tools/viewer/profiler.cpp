#include "tools/viewer/profiler.hpp"

#include <algorithm>
#include <utility>

#include "tools/viewer/frame_clock.hpp"

namespace polymote::viewer {
namespace {

constexpr double sample_interval = 0.1;

constexpr std::array<std::pair<std::string_view, double pm_emitter_status::*>, 5> timed_callbacks{
    {{"tick", &pm_emitter_status::tick_seconds},
     {"init", &pm_emitter_status::init_seconds},
     {"update", &pm_emitter_status::update_seconds},
     {"on_hit", &pm_emitter_status::on_hit_seconds},
     {"on_death", &pm_emitter_status::on_death_seconds}}};

}  // namespace

void Timing::add_sample(double total, uint64_t steps) {
  const double seconds = std::max(total - std::exchange(sampled_total, total), 0.0);  // a restart resets the total
  std::shift_left(milliseconds.begin(), milliseconds.end(), 1);
  milliseconds.back() = static_cast<float>(1000 * seconds / static_cast<double>(steps));
}

void Profiler::update(const Scene& scene, uint64_t steps, double seconds) {
  steps_ += steps;
  seconds_ += seconds;
  const bool due = steps > 0 && seconds_now() - sampled_at_ >= sample_interval;
  // Only after a step is it known how the callbacks run, since `tick` may set up what they need.
  const bool with_tiers = due || (stale_ && steps > 0);
  stale_ = steps == 0;
  count(scene, with_tiers);
  if (!due) return;

  step_timing_.add_sample(seconds_, steps_);
  for (auto& [owner, profile] : emitters_) {
    for (const auto& [name, total] : timed_callbacks) profile.timings[name].add_sample(profile.totals.*total, steps_);
  }
  steps_ = 0;
  sampled_at_ = seconds_now();
}

void Profiler::update_after_jump(const Scene& scene) {
  stale_ = scene.steps() == 0;
  count(scene, !stale_);
  for (auto& [owner, profile] : emitters_) {
    for (const auto& [name, total] : timed_callbacks) profile.timings[name].sampled_total = profile.totals.*total;
  }
  step_timing_.sampled_total = seconds_;
  steps_ = 0;
}

void Profiler::count(const Scene& scene, bool with_tiers) {
  alive_ = 0;
  for (auto& [owner, profile] : emitters_) {
    profile.instances = 0;
    profile.totals = {};
  }
  for (const SceneInstance& instance : scene.instances()) add(scene, instance, with_tiers);
}

void Profiler::add(const Scene& scene, const SceneInstance& instance, bool with_tiers) {
  for (const pm_emitter_status& emitter : instance.emitters()) {
    EmitterProfile& profile = of({scene.description().effects[instance.effect].file, emitter.info->name});
    profile.language = emitter.info->language;
    alive_ += emitter.alive;
    profile.totals.alive += emitter.alive;
    profile.totals.dropped += emitter.dropped;
    profile.totals.lost += emitter.lost;
    profile.totals.failed |= emitter.failed;
    for (const auto& [name, total] : timed_callbacks) profile.totals.*total += emitter.*total;
    try {
      if (profile.instances++ == 0 && with_tiers && !emitter.failed) {
        profile.callbacks = instance.callbacks(emitter.info->name);
      }
    } catch (const Error&) {
      profile.callbacks.clear();  // the step that needs the callback will report it
    }
  }
}

}  // namespace polymote::viewer
