#include "tools/bench/course.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace polymote::bench {
namespace {

constexpr double near_peak = 0.98;

// After its prewarm an effect is watched for the first of these, and then for as long as it has grown or had a first
// burst due within the second.
constexpr double least_watched = 10, quiet_time = 2, most_watched = 60;
constexpr double survey_seconds = 1.5;  // by the wall clock

/// Enough to show an effect's shape, and few enough for any interpreter.
constexpr double few = 500;

struct Guards {
  double density = 1;
  Stretch stretch;
  double seconds = 0;
  bool whole = true;  // false if it ran out of time
};

struct Schedule {
  double prewarm = 0;
  double last_burst = 0;
};

Schedule schedule_of(const SceneDescription& scene) {
  Schedule schedule;
  for (const EffectDescription& effect : scene.effects) {
    schedule.prewarm = std::max(schedule.prewarm, effect.prewarm);
    for (const EmitterDescription& emitter : effect.emitters) {
      for (const Burst& burst : emitter.bursts) schedule.last_burst = std::max(schedule.last_burst, burst.at);
    }
  }
  return schedule;
}

/// With one copy of the objects, since the others would do the same.
Guards survey(Player& player, const Subject& subject, double density) {
  player.start({density}, {});
  const Scene& scene = player.scene();
  const double step_rate = subject.scene.steps_per_second;
  const auto [prewarm, last_burst] = schedule_of(subject.scene);
  const double quiet = std::max(quiet_time, longest_stretch / step_rate);
  const double start = now();
  std::vector<uint64_t> counts;
  double level = 0;
  double stirred_at = last_burst;
  bool whole = true;
  do {
    player.step();
    counts.push_back(player.particles() * subject.copies);
    if (const auto count = static_cast<double>(counts.back()); scene.time() > prewarm && count * near_peak > level) {
      level = count;
      stirred_at = std::max(stirred_at, scene.time());
    }
    whole = now() - start < survey_seconds;
  } while (whole && !scene.finished() &&
           scene.time() - prewarm < std::clamp(stirred_at - prewarm + quiet, least_watched, most_watched + quiet));

  const size_t unseen = std::min(static_cast<size_t>(std::llround(prewarm * step_rate)), counts.size() - 1);
  Stretch stretch = busiest_stretch(std::span(counts).subspan(unseen));
  stretch.first += unseen;
  return {density, stretch, now() - start, whole};
}

[[noreturn]] void refuse_as_empty(const Scene& scene) {
  std::string message = fmt::format("there is nothing to time: no particle lives in its first {:.3g} s", scene.time());
  if (schedule_of(scene.description()).prewarm > 0) message += ", after its prewarm";
  throw Error({scene.description().file.string()}, message + "; 'polymote check' may say why");
}

/// Counts need not be in proportion to the density: rare rockets come one at a time, and frequent ones overlap. So it
/// looks again, as near to the wanted size as there is time for.
Course approach(Player& player, const Subject& subject, Guards seen, double wanted) {
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double affordable = survey_seconds / 2 / seen.seconds;
    const double needed = wanted / seen.stretch.particles;
    if (std::abs(needed - 1) < 0.05 || (needed > affordable && affordable < 2)) break;
    const double factor = needed < 1 ? needed : std::min(needed, affordable);
    const Guards next = survey(player, subject, seen.density * factor);
    if (!next.whole || next.stretch.particles == 0) break;
    // Births that a script asks for by number do not follow the density.
    if (factor > 2 && next.stretch.particles < 1.05 * seen.stretch.particles) {
      return {{seen.density, subject.copies}, seen.stretch, false, seen.whole};
    }
    seen = next;
  }
  const double density = seen.density * wanted / std::exchange(seen.stretch.particles, wanted);
  return {{density, subject.copies}, seen.stretch, false, seen.whole};
}

}  // namespace

Stretch busiest_stretch(std::span<const uint64_t> counts) {
  const auto peak = static_cast<double>(std::ranges::max(counts));
  const auto begin = std::ranges::find_if(counts, [&](double count) { return count >= near_peak * peak; });
  const auto limit = begin + std::min<std::ptrdiff_t>(longest_stretch, counts.end() - begin);
  const auto end = std::find_if(begin, limit, [&](double count) { return count < peak / 2; });
  return {.first = static_cast<uint64_t>(begin - counts.begin()),
          .length = end == counts.end() ? longest_stretch : static_cast<uint64_t>(end - begin),
          .particles = std::accumulate(begin, end, 0.0) / static_cast<double>(end - begin)};
}

Course plot_course(Player& player, const Subject& subject, uint64_t wanted) {
  Guards seen = survey(player, subject, 1);
  if (seen.stretch.particles == 0) {
    const auto objects = static_cast<double>(player.behaviours() * subject.copies);
    if (objects > 0) return {{1, subject.copies}, {0, longest_stretch, objects}, true};
    refuse_as_empty(player.scene());
  }
  if (!seen.whole && seen.stretch.particles > 2 * few) {
    const Guards small = survey(player, subject, few / seen.stretch.particles);
    if (small.stretch.particles > 0) seen = small;
  }
  if (wanted != 0) return approach(player, subject, seen, static_cast<double>(wanted));
  seen.stretch.particles /= seen.density;
  return {{1, subject.copies}, seen.stretch, false, seen.whole};
}

}  // namespace polymote::bench
