// Finds a workload's busiest steps, and the density that gives a wanted number of particles, by playing it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/bench/runner.hpp"
#include "tools/platform/system.hpp"

namespace polymote::bench {
namespace {

// After its prewarm, an effect is watched for `least_watched` seconds. The watch goes on, up to `most_watched`, until
// its count has not grown for `quiet_time` and no first burst is due.
constexpr double least_watched = 10, quiet_time = 2, most_watched = 60;
constexpr double survey_seconds = 1.5;  // by the wall clock

/// Enough to show an effect's shape, and few enough for any interpreter.
constexpr double few_particles = 500;

}  // namespace

struct Runner::Survey {
  Calibration found;
  double seconds = 0;
};

/// It plays one copy of the objects, since the others would do the same.
Runner::Survey Runner::survey(double density, size_t copies) {
  calibration_.density = density;
  start({});
  double prewarm = 0;
  double last_growth = 0;
  for (const SceneEffect& effect : description_.effects) {
    prewarm = std::max(prewarm, effect.schedule.prewarm);
    last_growth = std::max(last_growth, effect.schedule.last_burst);
  }
  const double quiet = std::max(quiet_time, longest_range / description_.steps_per_second);
  const double started = now();
  std::vector<uint64_t> counts;
  double level = 0;
  bool complete = true;
  do {
    step();
    const auto count = static_cast<double>(counts.emplace_back(particles() * copies));
    if (scene_->time() > prewarm && count * near_peak > level) {
      level = count;
      last_growth = std::max(last_growth, scene_->time());
    }
    complete = now() - started < survey_seconds;
  } while (complete && !scene_->finished() &&
           scene_->time() - prewarm < std::clamp(last_growth - prewarm + quiet, least_watched, most_watched + quiet));

  const size_t unseen = std::min<size_t>(std::llround(prewarm * description_.steps_per_second), counts.size() - 1);
  StepRange range = busiest_range(std::span(counts).subspan(unseen));
  range.first += unseen;
  if (range.particles == 0 && density == 1 && behaviours() == 0) {
    throw Error({description_.file.string()},
                fmt::format("there is nothing to time: no particle lives in its first {:.3g} s{}; 'polymote check' may "
                            "say why",
                            scene_->time(), prewarm > 0 ? ", after its prewarm" : ""));
  }
  return {{density, copies, range, false, complete}, now() - started};
}

/// Counts need not be in proportion to the density: rare rockets come one at a time, and frequent ones overlap. So it
/// looks again, as near to the wanted size as there is time for.
Calibration Runner::approach(Survey seen, double wanted) {
  Calibration& found = seen.found;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double affordable = survey_seconds / 2 / seen.seconds;
    const double needed = wanted / found.range.particles;
    if (std::abs(needed - 1) < 0.05 || (needed > affordable && affordable < 2)) break;
    const double factor = needed < 1 ? needed : std::min(needed, affordable);
    const Survey next = survey(found.density * factor, found.copies);
    if (!next.found.complete || next.found.range.particles == 0) break;
    // Births that a script asks for by number do not follow the density.
    if (factor > 2 && next.found.range.particles < 1.05 * found.range.particles) return found;
    seen = next;
  }
  found.density *= wanted / std::exchange(found.range.particles, wanted);
  return found;
}

Calibration Runner::calibrate(uint64_t wanted, size_t copies) {
  Survey seen = survey(1, copies);
  Calibration& found = seen.found;
  if (found.range.particles == 0)
    return {1, copies, {0, longest_range, static_cast<double>(behaviours() * copies)}, true};
  if (!found.complete && found.range.particles > 2 * few_particles) {
    const Survey small = survey(few_particles / found.range.particles, copies);
    if (small.found.range.particles > 0) seen = small;
  }
  if (wanted != 0) return approach(seen, static_cast<double>(wanted));
  found.range.particles /= std::exchange(found.density, 1);
  return found;
}

}  // namespace polymote::bench
