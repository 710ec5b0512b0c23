// What the system says about this computer and this process.
#pragma once

#include <span>

#include "tools/bench/languages.hpp"
#include "tools/bench/results.hpp"

namespace polymote::bench {

Machine this_machine(std::span<const Language> languages);

/// "2026-12-25", in UTC.
std::string today();

/// Bytes that could be had without swapping, within the limit of the process's control group; `endless` if unknown.
double available_memory();

double resident_bytes();
/// The most that has been resident since `forget_peak`, which also gives freed memory back to the system.
double peak_bytes();
void forget_peak();

double thread_seconds();

}  // namespace polymote::bench
