#include "tools/bench/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace polymote::bench {

StepRange busiest_range(std::span<const uint64_t> counts) {
  const auto peak = static_cast<double>(std::ranges::max(counts));
  const auto begin = std::ranges::find_if(counts, [&](double count) { return count >= near_peak * peak; });
  const auto limit = begin + std::min<std::ptrdiff_t>(longest_range, counts.end() - begin);
  const auto end = std::find_if(begin, limit, [&](double count) { return count < peak / 2; });
  return {.first = static_cast<uint64_t>(begin - counts.begin()),
          .length = end == counts.end() ? longest_range : static_cast<uint64_t>(end - begin),
          .particles = std::accumulate(begin, end, 0.0) / static_cast<double>(end - begin)};
}

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double place = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

std::optional<Figures> figures_of(std::span<const Round> rounds) {
  std::vector<double> ns;  // for a particle, in each round
  std::vector<double> steps;
  double particle_steps = 0, seconds = 0, cpu_seconds = 0;
  for (const Round& round : rounds) {
    seconds += round.seconds;
    cpu_seconds += round.cpu_seconds;
    Round::Step sum;
    for (const Round::Step& step : round.steps) sum = {sum.seconds + step.seconds, sum.particles + step.particles};
    if (sum.particles == 0) continue;
    ns.push_back(1e9 * sum.seconds / sum.particles);
    particle_steps += sum.particles;
    for (const Round::Step& step : round.steps) steps.push_back(step.seconds);
  }
  if (ns.empty()) return std::nullopt;
  const double median = quantile(ns, 0.5);
  return Figures{.particles = particle_steps / static_cast<double>(steps.size()),
                 .ns = median,
                 .mean_ns = 1e9 * std::accumulate(steps.begin(), steps.end(), 0.0) / particle_steps,
                 .spread = (quantile(ns, 0.75) - quantile(ns, 0.25)) / median,
                 .p99_ms = 1e3 * quantile(steps, 0.99),
                 .rounds = ns.size(),
                 .steps = steps.size(),
                 .waited = std::max(0.0, 1 - cpu_seconds / seconds)};
}

std::string noise_in(const Report& report) {
  constexpr double most_waited = 0.05, most_spread = 0.1;
  std::vector<double> waits;
  std::vector<double> spreads;
  for (const Group& group : report.groups) {
    for (const Row& row : group.rows) {
      if (!row.figures) continue;
      waits.push_back(row.figures->waited);
      spreads.push_back(row.figures->spread);
    }
  }
  if (waits.empty()) return {};
  // With several threads, one of them may wait for another.
  if (const double waited = quantile(waits, 0.5); report.threads == 1 && waited > most_waited) {
    return fmt::format("the machine is noisy: other programs had the core for {:.0f}% of the time", 100 * waited);
  }
  if (const double spread = quantile(spreads, 0.5); spread > most_spread) {
    return fmt::format("the machine is noisy, or the steps are uneven: the typical row has a spread of {:.0f}%",
                       100 * spread);
  }
  return {};
}

}  // namespace polymote::bench
