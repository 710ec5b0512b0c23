#include "tools/cli/command.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "common/diagnostic.hpp"
#include "common/text/text.hpp"

namespace polymote::cli {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

Option flag_option(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option file_option(std::string names, std::string help, std::filesystem::path& target) {
  return {std::move(names), "FILE", std::move(help), [&target](const std::string& text) {
            if (text.empty()) throw UsageError("the file's name is empty");
            if (text.starts_with("--"))
              throw UsageError(fmt::format("a file's name must come before '{}'", printable(text)));
            target = text;
          }};
}

Option count_option(std::string names, std::string help, uint64_t& target, uint64_t min, uint64_t max) {
  return {std::move(names), "N", std::move(help),
          [&target, min, max](const std::string& text) { target = parse_count(text, min, max); }};
}

uint64_t parse_count(std::string_view text, uint64_t min, uint64_t max) {
  const std::optional<uint64_t> value = parse_whole_text<uint64_t>(text);
  if (!value || *value < min || *value > max) {
    throw UsageError(fmt::format("'{}' is not a whole number from {} to {}", printable(text), min, max));
  }
  return *value;
}

double parse_number(std::string_view text, double min, double max) {
  const std::optional<double> value = parse_whole_text<double>(text);
  if (!value || !std::isfinite(*value)) {
    throw UsageError(fmt::format("'{}' is not a finite number, such as 2.5", printable(text)));
  }
  if (*value < min || *value > max)
    throw UsageError(fmt::format("'{}' is not from {} to {}", printable(text), min, max));
  return *value;
}

double parse_time_limit(std::string_view text) {
  const double seconds = parse_number(text);
  if (seconds <= 0) throw UsageError(fmt::format("'{}' is not more than 0 seconds", printable(text)));
  return seconds;
}

}  // namespace polymote::cli
