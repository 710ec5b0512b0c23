#include "common/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "common/files/file_system.hpp"
#include "common/text/code_text.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::error: return "error";
    case Severity::warning: return "warning";
    case Severity::note: break;
  }
  return "note";
}

/// The numbered source line. No language's own error names a decimal comma as the cause, so that is done here.
std::string quote_source(const Diagnostic& diagnostic) {
  constexpr size_t longest = 200;
  const std::string line = FileSystem().quoted(diagnostic).source_line.value();
  if (line.empty()) return {};
  std::string quoted = fmt::format("{:5} | {}\n", diagnostic.where.line, printable(line, longest));
  const std::vector<DecimalComma> commas = decimal_commas(line);
  if (commas.empty() || diagnostic.severity != Severity::error) return quoted;
  return fmt::format("{}      = {}\n", quoted, commas.front().advice());
}

/// Insertions, deletions, changes, and swaps of neighbours, which are the commonest slip of all.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<size_t>> cost(from.size() + 1, std::vector<size_t>(to.size() + 1));
  for (size_t i = 0; i <= from.size(); ++i) {
    for (size_t j = 0; j <= to.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string to_string(const Location& where) {
  return where.line == 0 ? where.file : fmt::format("{}:{}", where.file, where.line);
}

std::string to_string(const Diagnostic& diagnostic) {
  const std::string place = diagnostic.where.file.empty() ? "polymote" : to_string(diagnostic.where);
  std::string text = fmt::format("{}: {}: {}\n", place, name_of(diagnostic.severity), diagnostic.message);
  // A note is one line, so that a run with several stays readable.
  if (diagnostic.severity != Severity::note) text += quote_source(diagnostic);
  for (std::string_view frames = diagnostic.stack; !frames.empty();) text += fmt::format("  {}\n", take_line(frames));
  return text;
}

std::string did_you_mean(std::string_view name, std::span<const std::string_view> known) {
  constexpr size_t longest = 64;
  if (name.size() > longest) return {};
  const std::string written = lower_case(name);
  std::string_view nearest;
  size_t limit = std::max<size_t>(1, (name.size() + 1) / 3) + 1;
  for (const std::string_view candidate : known) {
    if (const size_t distance = edit_distance(written, lower_case(candidate)); distance < limit) {
      nearest = candidate;
      limit = distance;
    }
  }
  return nearest.empty() ? std::string() : fmt::format("; did you mean '{}'?", nearest);
}

}  // namespace polymote
