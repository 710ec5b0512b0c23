#include "bench/baseline.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "bench/report/words.hpp"

namespace polymote::bench {
namespace {

constexpr double most_size_ratio = 1.25;

const Baseline::Row* counterpart(const Baseline& baseline, const Group& group, const Row& row) {
  const Baseline::Row* nearest = nullptr;
  double distance = std::log(most_size_ratio);
  for (const Baseline::Row& old : baseline.rows) {
    if (old.effect != decode_text(group.effect) || old.language != row.language || old.tier != name_of(row.tier) ||
        old.precision != name_of(row.precision)) {
      continue;
    }
    if (const double own = std::abs(std::log(old.particles / row.figures->particles)); own <= distance) {
      distance = own;
      nearest = &old;
    }
  }
  return nearest;
}

Change change_from(const Baseline::Row& old, const Figures& figures) {
  const double ratio = figures.ns / old.ns;
  const double noise = 1 + std::max(least_noise, old.spread + figures.spread);
  return {ratio - 1, ratio > noise ? Trend::slower : ratio < 1 / noise ? Trend::faster : Trend::steady};
}

}  // namespace

void compare_with(const Baseline& baseline, Report& report) {
  size_t unmatched = 0;
  for (Group& group : report.groups) {
    for (Row& row : group.rows) {
      if (!row.figures) continue;
      if (const Baseline::Row* const old = counterpart(baseline, group, row)) {
        row.change = change_from(*old, *row.figures);
      } else {
        ++unmatched;
      }
    }
  }
  if (unmatched > 0) report.warnings.push_back(fmt::format("the baseline lacks {} of the rows", unmatched));
  if (!baseline.processor.empty() && baseline.processor != report.machine.processor) {
    report.warnings.push_back("the baseline is from another processor: " + printable(baseline.processor));
  }
  if (baseline.threads != 0 && baseline.threads != report.threads) {
    report.warnings.push_back(fmt::format("the baseline was run with --threads {}", baseline.threads));
  }
}

}  // namespace polymote::bench
