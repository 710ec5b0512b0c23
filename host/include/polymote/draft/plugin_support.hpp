// Small helpers that the bundled plugins share with each other and with the host. This header is a draft: it may
// change.
#pragma once

#include <polymote/plugin_abi.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace polymote {

/// Calls a function when its scope ends, however that happens.
template <class Function>
class [[nodiscard]] ScopeExit {
 public:
  explicit ScopeExit(Function function) : function_(std::move(function)) {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { function_(); }

 private:
  Function function_;
};

/// Whether the file that this text comes from had bytes here that are not UTF-8.
inline bool has_non_utf8(std::string_view text) { return text.find(PM_NOT_UTF8) != std::string_view::npos; }

inline constexpr const char* non_utf8_message =
    "this line has bytes outside a comment that are not UTF-8; save the file as UTF-8";

/// Counts insertions, deletions, replacements, and swaps of adjacent letters.
inline size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<size_t>> cost(from.size() + 1, std::vector<size_t>(to.size() + 1));
  for (size_t j = 0; j <= to.size(); ++j) cost[0][j] = j;
  for (size_t i = 1; i <= from.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

/// The end of a message about a field that the record lacks: the nearest name, or all of them if none is near.
inline std::string suggest_field(const pm_record& record, std::string_view name) {
  std::string nearest;
  std::string all;
  // Distances are doubled, so that a name of the same length wins a tie.
  size_t least = 2 * std::min(name.size(), name.size() / 3 + 2);
  for (const pm_field& field : std::span(record.fields, record.field_count)) {
    const std::string_view known = field.name;
    all.append(all.empty() ? "" : ", ") += known;
    const size_t distance = 2 * edit_distance(name, known) + (known.size() == name.size() ? 0 : 1);
    if (distance < least) nearest = known;
    least = std::min(least, distance);
  }
  if (!nearest.empty()) return "; did you mean '" + nearest + "'?";
  return all.empty() ? "; it has none at all" : "; it has " + all;
}

}  // namespace polymote
