#include "common/toml/setting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/text/code_text.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

using Kind = Setting::Kind;

std::string describe(const Setting& setting) {
  switch (setting.kind) {
    case Kind::number: return fmt::format("{}", setting.value);
    case Kind::boolean: return setting.value != 0 ? "true" : "false";
    case Kind::string: return fmt::format("the string \"{}\"", printable(setting.text));
    case Kind::list: return fmt::format("a list of {}", setting.items.size());
    case Kind::table: return "a table";
    case Kind::date: break;
  }
  return "a date or time";
}

std::string describe(Limits limits, double found) {
  constexpr Limits widest;
  const bool has_min = limits.min > widest.min;
  const bool has_max = limits.max < widest.max;
  if (has_min && has_max) return fmt::format("from {} to {}", limits.min, limits.max);
  if (has_min && found < limits.min) return fmt::format("at least {}", limits.min);
  if (has_max && found > limits.max) return fmt::format("at most {}", limits.max);
  return std::isfinite(found) ? "small enough for a float32" : "a finite number";
}

double linear_from_srgb(unsigned byte) {
  const double encoded = byte / 255.0;
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

std::span<const Setting> items_up_to(const Setting& setting, size_t limit) {
  if (setting.items.size() > limit) {
    throw Error(setting.items[limit].where, fmt::format("'{}' has {} entries, and the limit is {}",
                                                        printable(setting.key), setting.items.size(), limit));
  }
  return setting.items;
}

}  // namespace

void Setting::refuse(std::string_view wanted) const {
  const std::string advice = text.starts_with('$') ? "; this key cannot follow a param" : decimal_comma_advice(text);
  throw Error(where, fmt::format("'{}' must be {}, not {}{}", printable(key), wanted, describe(*this), advice));
}

double Setting::number(Limits limits) const {
  if (kind != Kind::number || std::isnan(value)) refuse("a number");
  if (value < limits.min || value > limits.max) refuse(describe(limits, value));
  return value;
}

uint64_t Setting::count(Limits limits) const {
  if (number(limits) != std::floor(value)) refuse("a whole number");
  return static_cast<uint64_t>(value);
}

bool Setting::boolean() const {
  if (kind != Kind::boolean) refuse("true or false");
  return value != 0;
}

const std::string& Setting::string() const {
  if (kind != Kind::string) refuse("a string in quotes");
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  if (std::any_of(text.begin(), text.end(), is_control)) {
    throw Error(where, fmt::format("'{}' holds a control character; a backslash in \"double quotes\" starts an escape, "
                                   "so use / or 'single quotes'",
                                   printable(key)));
  }
  return text;
}

size_t Setting::word(std::span<const std::string_view> words) const {
  const auto found = std::find(words.begin(), words.end(), lower_case(text));
  if (kind != Kind::string || found == words.end()) refuse(list_of(words, "or"));
  return found - words.begin();
}

Vector Setting::vector(Limits limits) const {
  if (kind == Kind::number && value == 0) return {number(limits), 0, 0};
  if (planar && (kind != Kind::list || items.size() != 3)) {
    if (kind != Kind::list || items.size() != 2) refuse("two numbers, [x, y]");
    return {items[0].number(limits), items[1].number(limits), 0};
  }
  if (kind == Kind::list && items.size() > 3) refuse("three numbers, [x, y, z], with no decimal commas");
  if (kind != Kind::list || items.size() != 3) refuse("three numbers, [x, y, z]");
  return {items[0].number(limits), items[1].number(limits), items[2].number(limits)};
}

Range Setting::range(Limits limits) const {
  if (kind == Kind::number) return {number(limits), value};
  if (kind != Kind::list || items.size() != 2) refuse("a number or [min, max]");
  const Range ends{items[0].number(limits), items[1].number(limits)};
  if (ends.min > ends.max) {
    throw Error(where, fmt::format("'{}' has its larger end first; write [{}, {}]", key, ends.max, ends.min));
  }
  if (ends.min != ends.max && std::isinf(ends.max)) items[1].refuse("finite at both ends of a range");
  return ends;
}

VectorRange Setting::vector_range(Limits limits) const {
  const auto is_list = [](const Setting& item) { return item.kind == Kind::list; };
  if (kind == Kind::list && items.size() == 2 && std::ranges::any_of(items, is_list))
    return {items[0].vector(limits), items[1].vector(limits)};
  if (kind == Kind::list ? items.size() < 3 : kind != Kind::number || value != 0)
    refuse("three numbers, [x, y, z], or a range of them, [[x, y, z], [x, y, z]]");
  const Vector only = vector(limits);
  return {only, only};
}

std::array<double, 2> Setting::pair(Limits limits) const {
  if (kind != Kind::list || items.size() != 2) refuse("two numbers, [x, y]");
  return {items[0].number(limits), items[1].number(limits)};
}

std::array<double, 4> Setting::color() const {
  if (kind == Kind::list && (items.size() == 3 || items.size() == 4)) {
    return {items[0].number(not_negative), items[1].number(not_negative), items[2].number(not_negative),
            items.size() == 4 ? items[3].number({0, 1}) : 1};
  }
  const auto color = color_from_hex(text, srgb);
  if (!color) refuse(R"([r, g, b], [r, g, b, a], "#rrggbb" or "#rrggbbaa")");
  return *color;
}

void make_planar(Setting& setting) {
  setting.planar = true;
  std::ranges::for_each(setting.items, make_planar);
}

std::optional<std::array<double, 4>> color_from_hex(std::string_view text, bool srgb) {
  uint32_t rgba = 0;
  const char* end = text.data() + text.size();
  if ((text.size() != 7 && text.size() != 9) || text.front() != '#') return {};
  if (std::from_chars(text.data() + 1, end, rgba, 16).ptr != end) return {};
  if (text.size() == 7) rgba = rgba << 8 | 0xFF;
  const auto channel = [&](int shift) {
    const uint32_t byte = (rgba >> shift) & 0xFF;
    return srgb ? byte / 255.0 : linear_from_srgb(byte);
  };
  return {{channel(24), channel(16), channel(8), (rgba & 0xFF) / 255.0}};
}

void Setting::keep_colors_in_srgb() {
  srgb = true;
  for (Setting& item : items) item.keep_colors_in_srgb();
}

std::filesystem::path Setting::path(FileSystem& files) const {
  std::string written = string();
  if (written.empty()) refuse("a file's name");
  std::replace(written.begin(), written.end(), '\\', '/');
  return files.resolve(std::filesystem::path(where.file).parent_path() / written);
}

std::span<const Setting> Setting::list(size_t limit) const {
  if (kind != Kind::list) refuse("a list, [...]");
  return items_up_to(*this, limit);
}

std::span<const Setting> Setting::table(size_t limit) const {
  if (kind != Kind::table) refuse("a table, { name = value, ... }");
  return items_up_to(*this, limit);
}

}  // namespace polymote
