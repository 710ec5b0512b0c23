// The checks, a group to a file.
#pragma once

#include <vector>

#include "tools/conformance/cells.hpp"
#include "tools/conformance/script.hpp"
#include "tools/conformance/suite.hpp"

namespace polymote::conformance {

/// Steps one row, and expects this in its field `w`.
inline void expect_w(Script& script, double w, std::string_view when) {
  Cells cells(script.environment, {1});
  script.step(cells);
  cells.expect("w", {w}, when);
}

std::vector<Check> plugin_checks();
std::vector<Check> callback_checks();
std::vector<Check> record_checks();
std::vector<Check> function_checks();
std::vector<Check> number_checks();
std::vector<Check> error_checks();
std::vector<Check> source_checks();
std::vector<Check> isolation_checks();
std::vector<Check> reload_checks();
std::vector<Check> interrupt_checks();
std::vector<Check> thread_checks();
std::vector<Check> tier_checks();

}  // namespace polymote::conformance
