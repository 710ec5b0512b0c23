// The whole of a benchmark, from subjects to a report.
#pragma once

#include <span>

#include "tools/bench/results.hpp"
#include "tools/bench/settings.hpp"
#include "tools/bench/subject.hpp"

namespace polymote::bench {

/// A fault in a script or a plugin costs only its rows. Throws Error, before it times anything, for a missing script or
/// if the settings leave no row.
Report measure(std::span<const Subject> subjects, std::span<const Language> languages, const Settings& settings,
               const DiagnosticSink& report, const ProgressSink& progress);

/// Why the figures should not be trusted, or nothing.
std::string noise_in(const Report& report);

}  // namespace polymote::bench
