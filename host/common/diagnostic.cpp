#include "common/diagnostic.hpp"

#include <fmt/core.h>

#include <polymote/draft/plugin_support.hpp>

#include <algorithm>
#include <array>
#include <vector>

#include "common/files/file_system.hpp"
#include "common/text/code_text.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

/// The numbered source line. No language's own error names a decimal comma or an encoding as the cause, so this does.
std::string quote_source(const Diagnostic& diagnostic) {
  constexpr size_t longest = 200;
  const std::string line = FileSystem().quoted(diagnostic).source_line.value();
  if (line.empty()) return {};
  std::string quoted = fmt::format("{:5} | {}\n", diagnostic.where.line, printable(line, longest));
  if (diagnostic.severity != Severity::error || diagnostic.message == non_utf8_message) return quoted;
  if (has_non_utf8(line)) {
    quoted += "      = this line has bytes that are not UTF-8, which may be the cause; save the file as UTF-8\n";
  }
  const std::vector<DecimalComma> commas = decimal_commas(line);
  return commas.empty() ? quoted : fmt::format("{}      = {}\n", quoted, commas.front().advice());
}

}  // namespace

std::string to_string(const Location& where) {
  return where.line == 0 ? where.file : fmt::format("{}:{}", where.file, where.line);
}

std::string to_string(const Diagnostic& diagnostic) {
  constexpr std::array severities{"error", "warning", "note"};
  const std::string place = diagnostic.where.file.empty() ? "polymote" : to_string(diagnostic.where);
  std::string text =
      fmt::format("{}: {}: {}\n", place, severities.at(static_cast<size_t>(diagnostic.severity)), diagnostic.message);
  // A note is one line, so that a run with several stays readable.
  if (diagnostic.severity != Severity::note) text += quote_source(diagnostic);
  for (std::string_view frames = diagnostic.stack; !frames.empty();) text += fmt::format("  {}\n", take_line(frames));
  for (size_t at = 0; (at = text.find(PM_NOT_UTF8, at)) != std::string::npos;) text.replace(at, 3, "\uFFFD");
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
