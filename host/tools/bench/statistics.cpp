#include "tools/bench/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace polymote::bench {

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

void Timings::add(const Round& round) {
  seconds_ += round.seconds;
  cpu_seconds_ += round.cpu_seconds;
  const auto laps = std::span(round.laps).first(std::min(round.count, round.laps.size()));
  double seconds = 0;
  double particles = 0;
  for (const Round::Lap& lap : laps) {
    seconds += lap.seconds;
    particles += static_cast<double>(lap.particles);
  }
  if (particles == 0) return;
  ns_.push_back(1e9 * seconds / particles);
  particle_steps_ += particles;
  for (const Round::Lap& lap : laps) steps_.push_back(static_cast<float>(lap.seconds));
}

Figures Timings::figures() const {
  const double median = quantile(ns_, 0.5);
  return {.particles = particle_steps_ / static_cast<double>(steps_.size()),
          .ns = median,
          .mean_ns = 1e9 * std::accumulate(steps_.begin(), steps_.end(), 0.0) / particle_steps_,
          .spread = (quantile(ns_, 0.75) - quantile(ns_, 0.25)) / median,
          .p99_ms = 1e3 * quantile({steps_.begin(), steps_.end()}, 0.99),
          .rounds = ns_.size(),
          .steps = steps_.size(),
          .waited = std::max(0.0, 1 - cpu_seconds_ / seconds_)};
}

}  // namespace polymote::bench
