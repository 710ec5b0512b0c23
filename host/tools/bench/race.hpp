// Checks and times the rows of one group, each in its own process, by turns.
#pragma once

#include <span>

#include "tools/bench/course.hpp"
#include "tools/bench/results.hpp"

namespace polymote::bench {

struct Entry {
  const Version* version;
  Row* row;  // says the tier and the precision, and gets the results
};

/// The rows are compared with the first of `references` that plays without fault, whose language is the result.
std::string race(std::span<const Entry> entries, std::span<const Version* const> references, const Course& course,
                 const Settings& settings, const ProgressSink& progress);

}  // namespace polymote::bench
