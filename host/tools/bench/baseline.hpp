// Compares a report with an earlier one.
#pragma once

#include <string>
#include <vector>

#include "tools/bench/results.hpp"
#include "tools/bench/settings.hpp"

namespace polymote::bench {

/// Between two runs on one machine, this much changes for no reason, whatever their spreads.
inline constexpr double least_noise = 0.1;

struct Baseline {
  struct Row {
    std::string effect;
    std::string language;
    std::string tier;
    std::string precision;
    double particles = 0;
    double ns = 0;
    double spread = 0;
  };

  std::string processor;     // empty if it is not known
  unsigned threads = 0;      // 0 if it is not known
  std::vector<Row> rows;     // those that had figures
  bool interpolate = false;  // false too if it does not say
  std::string port;          // as in Settings
};

/// Gives a `change` to each row that the baseline has at about the same size, and warns of what spoils the comparison.
/// Both must have the same `interpolate`. The settings tell a row that is lost from one that was not asked for.
void compare_with(const Baseline& baseline, const Settings& settings, Report& report);

}  // namespace polymote::bench
