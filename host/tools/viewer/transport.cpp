#include "tools/viewer/transport.hpp"

#include <algorithm>
#include <cmath>

namespace polymote::viewer {
namespace {

constexpr double scrubber_stretch = 10;  // seconds
constexpr double speed_interval = 0.5;
constexpr double fast_enough = 0.9;

// In real seconds.
constexpr double longest_edit_delay = 0.6;
constexpr double fill_delay = 0.25;  // after an edit, since another may well follow
constexpr double fill_slice_paused = 0.012;
constexpr double fill_slice_playing = 0.003;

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
  if (destination_) return seek(*destination_ + 1 / session_.scene().description().steps_per_second);
  ++single_steps_;
}

void Transport::restart() {
  session_.restart();
  seek(0);
  furthest_ = 0;
}

void Transport::seek(double time) {
  destination_ = std::max(time, 0.0);
  redoing_since_.reset();
  single_steps_ = 0;
}

void Transport::reset() {
  paused = false;
  loop_range.reset();
  destination_.reset();
  redoing_since_.reset();
  end_.reset();
  furthest_ = 0;
}

bool Transport::defers_edits() const { return redoing_since_ && seconds_now() - *redoing_since_ < longest_edit_delay; }

void Transport::take_edits() {
  if (!session_.take_outdated()) return;
  edited_at_ = seconds_now();
  if (!paused) {
    if (redoing_since_) destination_.reset();
    redoing_since_.reset();
  } else if (!destination_ || redoing_since_) {
    destination_ = session_.scene().time();
    redoing_since_ = edited_at_;
  }
}

void Transport::play() {
  const double steps_per_second = session_.scene().description().steps_per_second;
  const bool playing = !paused && !destination_;
  const uint64_t last = looping && loop_range ? step_at(loop_range->end, session_.scene()) : UINT64_MAX;
  if (playing && loop_range && session_.scene().steps() >= last) seek(loop_range->start);
  clock_.advance(playing && !destination_ ? speed * steps_per_second : 0, [&] {
    if (session_.scene().steps() < last) session_.step();
  });
}

double Transport::advance() {
  const double started = seconds_now();
  take_edits();
  const double before = time();
  play();
  const bool playing = !paused && !destination_;
  jumped_ = destination_.has_value();
  if (destination_) step_to_destination();
  for (; single_steps_ > 0 && !destination_ && clock_.has_time(); --single_steps_) {
    session_.step();
    clock_.go_to_step_end();
  }
  step_seconds_ = seconds_now() - started;

  const Scene& scene = session_.scene();
  furthest_ = std::max(furthest_, scene.time());
  watch_for_end();
  if (playing && looping && !loop_range && end_ && scene.time() >= *end_ + loop_delay) session_.restart();

  const double played = playing ? std::max(time() - before, 0.0) : 0;
  if (playing) {
    measure_speed(played);
  } else {
    measured_since_ = seconds_now();
    measured_ = 0;
    slowed_to_.reset();
  }
  return played;
}

// After an edit, the picture stays at the same point between two steps.
void Transport::step_to_destination() {
  if (!session_.seek(step_at(destination_.value_or(0), session_.scene()), [&] { return clock_.has_time(); })) return;
  if (!redoing_since_) clock_.go_to_step_end();
  destination_.reset();
  redoing_since_.reset();
}

bool Transport::fill_snapshots() {
  const double slice = paused ? fill_slice_paused : fill_slice_playing;
  // While a scene plays, each key would discard what lies ahead.
  const bool is_busy = !paused && (step_seconds_ > slice || !session_.scene().description().lone_effect);
  if (destination_ || is_busy || seconds_now() - edited_at_ < fill_delay) return true;
  const double deadline = seconds_now() + slice;
  return session_.fill_snapshots(step_at(length(), session_.scene()), [&] { return seconds_now() < deadline; });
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

double Transport::progress() const {
  const Scene& scene = session_.scene();
  const uint64_t steps = session_.timeline().progress().value_or(scene.steps());
  const double twins = static_cast<double>(steps) / scene.description().steps_per_second;
  return twins <= destination_.value_or(0) ? twins : scene.time();
}

double Transport::length() const {
  const double least = loop_range ? loop_range->end : 0;
  if (end_ && looping) return std::max(*end_ + loop_delay, least);
  return scrubber_stretch * std::max(std::ceil(std::max(furthest_, least) / scrubber_stretch), 1.0);
}

}  // namespace polymote::viewer
