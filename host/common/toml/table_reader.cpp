#include "common/toml/table_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"

namespace polymote {

TableReader::TableReader(const Setting& table) : settings_(table.table(SIZE_MAX)), where_(table.where) {}

const Setting* TableReader::find(std::string_view key) {
  if (std::find(known_.begin(), known_.end(), key) == known_.end()) known_.emplace_back(key);
  const auto found = std::find_if(settings_.begin(), settings_.end(), [&](const Setting& s) { return s.key == key; });
  return found != settings_.end() ? &*found : nullptr;
}

double TableReader::number(std::string_view key, double fallback, Limits limits) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->number(limits) : fallback;
}

uint64_t TableReader::count(std::string_view key, uint64_t fallback, Limits limits) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->count(limits) : fallback;
}

bool TableReader::boolean(std::string_view key, bool fallback) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->boolean() : fallback;
}

Vector TableReader::vector(std::string_view key, const Vector& fallback, Limits limits) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->vector(limits) : fallback;
}

Range TableReader::range(std::string_view key, Range fallback, Limits limits) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->range(limits) : fallback;
}

std::array<double, 4> TableReader::color(std::string_view key, const std::array<double, 4>& fallback) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->color() : fallback;
}

std::span<const Setting> TableReader::list(std::string_view key, size_t limit) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->list(limit) : std::span<const Setting>();
}

std::span<const Setting> TableReader::table(std::string_view key, size_t limit) {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->table(limit) : std::span<const Setting>();
}

void TableReader::finish(std::initializer_list<std::string_view> unsupported) const {
  const std::vector<std::string_view> known(known_.begin(), known_.end());
  for (const Setting& setting : settings_) {
    if (std::find(known.begin(), known.end(), setting.key) != known.end()) continue;

    const std::string key = printable(setting.key);
    const auto matches = [&](std::string_view pattern) {
      return pattern.starts_with('*') ? setting.key.ends_with(pattern.substr(1)) : setting.key == pattern;
    };
    if (std::any_of(unsupported.begin(), unsupported.end(), matches)) {
      throw Error(setting.where, fmt::format("this version of Polymote does not support '{}'; remove it", key));
    }
    std::string advice = did_you_mean(setting.key, known);
    if (advice.empty() && !known.empty()) advice = "; the keys here are " + list_of(known);
    throw Error(setting.where, fmt::format("unknown key '{}'{}", key, advice));
  }
}

}  // namespace polymote
