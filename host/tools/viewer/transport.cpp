#include "tools/viewer/transport.hpp"

#include <algorithm>
#include <cmath>

namespace polymote::viewer {
namespace {

constexpr double scrubber_stretch = 10;  // seconds
constexpr double speed_interval = 0.5;
constexpr double fast_enough = 0.9;

uint64_t step_at(double time, const Scene& scene) {
  return static_cast<uint64_t>(std::round(time * scene.description().steps_per_second));
}

/// An effect has not ended before its first birth. Nor has one that failed, since a restart would clear its error.
bool has_ended(const Scene& scene) {
  const auto has_begun = [](const SceneInstance& instance) {
    return std::ranges::any_of(instance.emitters(), [](const auto& emitter) { return emitter.born > 0; });
  };
  return scene.finished() && !scene.any_stopped() && !scene.failed() &&
         std::ranges::any_of(scene.instances(), has_begun);
}

}  // namespace

void Transport::step() {
  paused = true;
  const Scene& scene = session_.scene();
  destination_ = destination_.value_or(scene.time()) + 1 / scene.description().steps_per_second;
}

void Transport::restart() {
  session_.restart();
  destination_ = 0;
  furthest_ = 0;
}

void Transport::seek(double time) {
  destination_ = std::max(time, 0.0);
  if (step_at(*destination_, session_.scene()) < session_.scene().steps()) session_.restart(true);
}

void Transport::reset() {
  paused = false;
  destination_.reset();
  end_.reset();
  furthest_ = 0;
}

double Transport::advance() {
  const Scene& scene = session_.scene();
  const bool playing = !paused && !destination_;
  const double before = time();
  clock_.advance(playing ? speed * scene.description().steps_per_second : 0, [this] { session_.step(); });
  if (destination_) step_to_destination();

  furthest_ = std::max(furthest_, scene.time());
  watch_for_end();
  if (playing && looping && end_ && scene.time() >= *end_ + loop_delay) session_.restart();

  const double played = playing ? time() - before : 0;
  if (playing) {
    measure_speed(played);
  } else {
    measured_since_ = seconds_now();
    measured_ = 0;
    slowed_to_.reset();
  }
  return played;
}

void Transport::step_to_destination() {
  const Scene& scene = session_.scene();
  const uint64_t goal = step_at(destination_.value_or(0), scene);
  while (scene.steps() < goal && clock_.has_time()) session_.step();
  if (scene.steps() >= goal) destination_.reset();
  clock_.go_to_step_end();
}

void Transport::watch_for_end() {
  const Scene& scene = session_.scene();
  if (has_ended(scene)) {
    end_ = std::min(end_.value_or(scene.time()), scene.time());
  } else if (end_ && scene.time() > *end_) {
    end_.reset();
  }
}

void Transport::measure_speed(double played) {
  measured_ += played / speed;
  const double passed = seconds_now() - measured_since_;
  if (passed < speed_interval) return;
  slowed_to_ = measured_ < fast_enough * passed ? std::optional(speed * measured_ / passed) : std::nullopt;
  measured_since_ += passed;
  measured_ = 0;
}

double Transport::time() const {
  const Scene& scene = session_.scene();
  return std::max(scene.time() - (1 - alpha()) / scene.description().steps_per_second, 0.0);
}

double Transport::length() const {
  if (end_ && looping) return *end_ + loop_delay;
  return scrubber_stretch * std::max(std::ceil(furthest_ / scrubber_stretch), 1.0);
}

}  // namespace polymote::viewer
