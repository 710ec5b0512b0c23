#include "tools/bench/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "tools/bench/report/tables.hpp"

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

bool is_asked_for(const Baseline::Row& old, const Settings& settings) {
  const Tier tier = settings.tier == Tier::automatic ? Tier::jit : settings.tier.value_or(Tier::automatic);
  return (settings.languages.empty() || std::ranges::count(settings.languages, old.language) > 0) &&
         (!settings.tier || old.tier == name_of(tier)) &&
         (!settings.precision || old.precision == name_of(*settings.precision));
}

/// A script that stops compiling loses its compiled rows, so no row is slower.
void find_lost_rows(const Baseline& baseline, const Settings& settings, Group& group) {
  for (const Baseline::Row& old : baseline.rows) {
    if (old.effect != decode_text(group.effect) || !is_asked_for(old, settings)) continue;
    if (old.tier != name_of(Tier::jit) && old.tier != name_of(Tier::vector)) continue;
    const auto is_twin = [&](const Row& row) { return row.language == old.language && name_of(row.tier) == old.tier; };
    const std::string label = printable(fmt::format("{}, {}", old.language, old.tier));
    if (std::ranges::none_of(group.rows, is_twin) && std::ranges::count(group.lost, label) == 0) {
      group.lost.push_back(label);
    }
  }
}

Change change_from(const Baseline::Row& old, const Figures& figures) {
  const double ratio = figures.ns / old.ns;
  const double noise = 1 + std::max(least_noise, old.spread + figures.spread);
  return {ratio - 1, ratio > noise ? Trend::slower : ratio < 1 / noise ? Trend::faster : Trend::steady};
}

}  // namespace

void compare_with(const Baseline& baseline, const Settings& settings, Report& report) {
  size_t unmatched = 0;
  for (Group& group : report.groups) {
    find_lost_rows(baseline, settings, group);
    for (const std::string& label : group.lost) {
      report.warnings.push_back(
          fmt::format("{}, {}: it ran in the baseline, and cannot now", printable(group.effect), label));
    }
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
  if (baseline.port != report.port) {
    report.warnings.push_back(baseline.port.empty() ? "the baseline was run without a port"
                                                    : "the baseline was run with --lang " + printable(baseline.port));
  }
  if (baseline.threads != 0 && baseline.threads != report.threads) {
    report.warnings.push_back(fmt::format("the baseline was run with --threads {}", baseline.threads));
  }
}

}  // namespace polymote::bench
