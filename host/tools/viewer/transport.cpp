#include "tools/viewer/transport.hpp"

#include <cmath>

namespace polymote::viewer {
namespace {

constexpr double scrubber_stretch = 10;  // seconds
constexpr double speed_interval = 0.5;
constexpr double fast_enough = 0.9;
/// A restart fails while a script is broken, and trying costs a load.
constexpr double loop_retry = 0.25;

uint64_t step_at(double time, const Scene& scene) {
  return static_cast<uint64_t>(std::round(time * scene.description().steps_per_second));
}

/// An effect that has not begun has not ended, and a restart would wipe out the error of one that has failed.
bool has_ended(const Scene& scene) {
  if (!scene.finished() || scene.any_stopped()) return false;
  bool begun = false;
  for (const Playing& playing : scene.effects()) {
    for (size_t index = 0; index < playing.instance.emitter_count(); ++index) {
      const EmitterState emitter = playing.instance.emitter(index, Readback::none);
      if (emitter.failed) return false;
      begun = begun || emitter.born > 0;
    }
  }
  return begun;
}

}  // namespace

Transport::Transport(live::Session& session)
    : session_(session),
      pacer_(session.scene().description().steps_per_second, seconds_now()),
      measured_since_(seconds_now()) {}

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

void Transport::forget() {
  paused = false;
  destination_.reset();
  end_.reset();
  furthest_ = 0;
}

double Transport::advance() {
  const Scene& scene = session_.scene();
  const bool playing = !paused && !destination_;
  const double before = time();
  pacer_.set_rate(scene.description().steps_per_second);
  pacer_.begin_frame(seconds_now(), playing ? speed : 0);
  if (destination_) travel();
  while (playing && pacer_.take_step(seconds_now())) session_.step();

  furthest_ = std::max(furthest_, scene.time());
  watch_for_end();
  if (playing && looping && end_ && scene.time() >= *end_ + rest && seconds_now() >= looped_at_ + loop_retry) {
    looped_at_ = seconds_now();
    session_.restart();
  }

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

void Transport::travel() {
  const Scene& scene = session_.scene();
  const uint64_t goal = step_at(destination_.value_or(0), scene);
  while (scene.steps() < goal && pacer_.has_time(seconds_now())) session_.step();
  if (scene.steps() >= goal) destination_.reset();
  pacer_.settle();
}

void Transport::watch_for_end() {
  const Scene& scene = session_.scene();
  if (has_ended(scene)) {
    end_ = std::min(end_.value_or(endless), scene.time());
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
  return std::max(scene.time() - (1 - pacer_.share()) / scene.description().steps_per_second, 0.0);
}

double Transport::length() const {
  if (end_ && looping) return *end_ + rest;
  return scrubber_stretch * std::max(std::ceil(furthest_ / scrubber_stretch), 1.0);
}

}  // namespace polymote::viewer
