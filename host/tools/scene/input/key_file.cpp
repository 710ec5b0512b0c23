#include "tools/scene/input/key_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/files/files.hpp"
#include "common/text/code_text.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

/// Removes the first word from the line. It is empty if there is none.
std::string_view take_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

/// Nothing for a blank line.
std::optional<KeyChange> read_change(std::string_view line, const Location& where) {
  const std::string_view time = take_word(line);
  if (time.empty()) return std::nullopt;
  const std::string_view name = take_word(line);
  const std::string state = lower_case(take_word(line));
  if (state.empty() || !take_word(line).empty()) {
    throw Error(where, "a line has a time, a key, and 'down' or 'up', as in: 0.5 space down");
  }
  double seconds = 0;
  const auto [end, fault] = std::from_chars(time.data(), time.data() + time.size(), seconds);
  if (fault != std::errc() || end != time.data() + time.size() || !std::isfinite(seconds) || seconds < 0) {
    const std::string cause = decimal_comma_advice(time);
    throw Error(where, fmt::format("'{}' is not a time{}", printable(time),
                                   cause.empty() ? "; write seconds from 0, as in 0.5" : cause));
  }
  const std::optional<Key> key = key_named(lower_case(name));
  if (!key) throw Error(where, unknown_key(name));
  if (state != "down" && state != "up") {
    throw Error(where, fmt::format("a key goes 'down' or 'up', not '{}'", printable(state)));
  }
  return KeyChange{seconds, *key, state == "down"};
}

}  // namespace

std::vector<KeyChange> read_key_file(const std::filesystem::path& file) {
  Location where{file.string()};
  require_file(file, "key file", where);
  const std::string text = read_text(file);
  std::vector<KeyChange> changes;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    ++where.line;
    if (const auto change = read_change(line.substr(0, line.find('#')), where)) changes.push_back(*change);
  }
  std::stable_sort(changes.begin(), changes.end(), [](const auto& a, const auto& b) { return a.time < b.time; });
  return changes;
}

std::string key_file_text(std::span<const KeyChange> changes) {
  std::string text;
  for (const auto& [time, key, down] : changes)
    text += fmt::format("{} {} {}\n", time, name_of(key), down ? "down" : "up");
  return text;
}

}  // namespace polymote
