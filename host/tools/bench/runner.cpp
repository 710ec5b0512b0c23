#include "tools/bench/runner.hpp"

#include <algorithm>

#include "tools/bench/machine.hpp"

namespace polymote::bench {
namespace {

/// Rounding errors grow, so a fast row is compared early.
constexpr uint64_t most_fast_steps = 10;

using HookSeconds = std::array<double, hook_names.size()>;

HookSeconds hook_seconds(const Scene& scene) {
  HookSeconds sums{};
  sums[static_cast<size_t>(Hook::update)] = scene.behaviour_seconds();
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      std::ranges::transform(sums, playing.instance.emitter(i, Readback::none).seconds, sums.begin(), std::plus());
    }
  }
  return sums;
}

}  // namespace

Runner::Runner(const Version& version, Mode mode, const Course& course, const Settings& settings)
    : bare_bytes_(resident_bytes()), start_(now()), player_(version, settings), mode_(mode), course_(course) {
  player_.start(course_.size, mode_);
  const double loaded = now();
  player_.compile_ahead();
  figures_.load_ms = 1e3 * (loaded - start_);
  figures_.compile_ms = 1e3 * (now() - loaded);
}

bool Runner::warm_up(double seconds) {
  if (steps() < course_.stretch.first) player_.change_to({});
  for (const double end = now() + seconds; steps() < course_.stretch.first && now() < end;) player_.step();
  return steps() == course_.stretch.first;
}

void Runner::enter_stretch() {
  player_.change_to(mode_);
  forget_peak();
  // The first step touches new memory, and may hold a whole burst. It is timed only if there is no other.
  if (course_.stretch.length > 1) player_.step();
}

Sample Runner::audition(double seconds) {
  course_.stretch.first = steps();
  const double end = now() + seconds;
  enter_stretch();
  // The rest of the stretch is kept for timing.
  const uint64_t half = (course_.stretch.length + 1) / 2;
  const uint64_t last =
      course_.stretch.first + (mode_.precision == Precision::fast ? std::min(half, most_fast_steps) : half);
  while (steps() == course_.stretch.first || (steps() < last && now() < end)) player_.step();
  full_count_ = count();
  return sample_of(player_.scene());
}

bool Runner::starts_cheaply() const { return course_.stretch.first <= 10 && course_.size.copies == 1; }

/// An effect that takes long to start again plays on, for as long as it stays about as busy.
bool Runner::is_past_stretch() const {
  if (steps() < course_.stretch.first + course_.stretch.length) return false;
  return starts_cheaply() || 2 * count() < full_count_ || 10 * count() > 11 * full_count_ + 100;
}

void Runner::rewind() {
  figures_.peak_bytes = std::max(figures_.peak_bytes, peak_bytes());
  player_.start(course_.size, mode_);
  player_.compile_ahead();
  warm_up(endless);
  enter_stretch();
}

Round Runner::take_turn(double seconds) {
  Round round;
  const double start = now();
  const double cpu_start = thread_seconds();
  do {
    if (is_past_stretch()) {
      if (round.count > 0 && !starts_cheaply()) break;
      rewind();
    }
    const double before = now();
    player_.step();
    const double after = now();
    round.laps[round.count++] = {after - before, count()};
  } while (round.count < round.laps.size() && now() - start < seconds);
  // The other rows have had the caches.
  if (round.count > 4) round.laps.front() = round.laps[--round.count];
  round.cpu_seconds = thread_seconds() - cpu_start;
  round.seconds = now() - start;
  player_.require_compiled();
  return round;
}

Figures Runner::finish(double seconds) {
  figures_.peak_bytes = std::max(0.0, std::max(figures_.peak_bytes, peak_bytes()) - bare_bytes_);
  if (is_past_stretch()) rewind();
  player_.change_to({mode_.tier, mode_.precision, true});
  const double start = now();
  do {
    player_.step();
  } while (now() - start < seconds && !is_past_stretch());
  const double total = now() - start;

  const HookSeconds spent = hook_seconds(player_.scene());
  const auto share = [&](Hook hook) { return spent[static_cast<size_t>(hook)] / total; };
  Split& split = figures_.split;
  split = {share(Hook::init), share(Hook::update), share(Hook::tick) + share(Hook::on_hit) + share(Hook::on_death)};
  split.host = std::max(0.0, 1 - split.init - split.update - split.others);
  return figures_;
}

}  // namespace polymote::bench
