// Expands a grammar at random, to write programs for the fuzzers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace polymote::test {

/// The first `leaves` choices nest no further than to other rules' leaves, so that an expansion can always end.
struct Rule {
  size_t leaves;
  std::vector<std::string_view> choices;
};

/// Rules 'S' and 'T' are statements, which nest two deep. All others together nest three deep.
using Grammar = std::map<char, Rule>;

/// In a pattern, "$X" expands rule X, and "$#" gives the indentation as a number, which names a loop's own counter.
/// "\n" keeps the indentation, and each ">" after it adds a level. The same seed gives the same text everywhere.
std::string expand(const Grammar& grammar, std::string_view pattern, uint64_t seed);

}  // namespace polymote::test
