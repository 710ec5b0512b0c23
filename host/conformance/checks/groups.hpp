// The checks, a group to a file.
#pragma once

#include <vector>

#include "conformance/suite.hpp"

namespace polymote::conformance {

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
