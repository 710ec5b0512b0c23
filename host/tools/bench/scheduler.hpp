// Checks and times the cases of one group by turns, each in its own worker.
#pragma once

#include <span>

#include "tools/bench/cases.hpp"
#include "tools/bench/runner.hpp"

namespace polymote::bench {

/// Fills in the cases' rows. They are compared with the first of `references` that plays without fault, and its
/// language is returned.
std::string run_cases(std::span<Case> cases, std::span<const LanguageVariant* const> references,
                      const Calibration& calibration, const Settings& settings, const ProgressSink& progress);

}  // namespace polymote::bench
