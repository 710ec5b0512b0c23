// Bounds the time that a string search takes. Lua's matcher backtracks, for years with some patterns, and
// nothing can stop it. So a search that might be slow first gets a dry run here, in a matcher that can be interrupted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace polymote::lua {

struct Search {
  std::string_view text;
  std::string_view pattern;
  size_t start = 0;
  int64_t most_matches = 1;
  bool plain = false;      // the pattern is only text
  bool may_anchor = true;  // a leading ^ is special
};

/// False if it is sure to be quick, whatever the text holds.
bool may_take_long(const Search& search);

/// Takes the steps that Lua will, and calls `poll` often, which may throw. Gives the number of matches. It gives up at
/// a fault in the pattern, which Lua will report.
int64_t dry_run(const Search& search, const std::function<void()>& poll);

}  // namespace polymote::lua
