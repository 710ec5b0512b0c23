// A report in each of its forms.
#pragma once

#include <filesystem>
#include <string>

#include "tools/bench/baseline.hpp"
#include "tools/bench/results.hpp"

namespace polymote::bench {

/// Without the warnings, which belong on standard error.
std::string as_text(const Report& report);
std::string as_csv(const Report& report);
std::string as_json(const Report& report);
/// One page that needs no other file and runs no script.
std::string as_html(const Report& report);

/// Reads what `as_json` wrote. Throws Error.
Baseline read_baseline(const std::filesystem::path& file);

}  // namespace polymote::bench
