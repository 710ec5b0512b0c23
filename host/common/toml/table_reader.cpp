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

void TableReader::require_format(int known) {
  if (const Setting* format = find("format"); format != nullptr && format->number() != known) {
    throw Error(format->where, fmt::format("this version of Polymote reads format {}, not {}", known, format->value));
  }
}

void TableReader::finish() const {
  const std::vector<std::string_view> known(known_.begin(), known_.end());
  for (const Setting& setting : settings_) {
    if (std::find(known.begin(), known.end(), setting.key) != known.end()) continue;
    std::string advice = did_you_mean(setting.key, known);
    if (advice.empty() && !known.empty()) advice = "; the keys here are " + list_of(known);
    throw Error(setting.where, fmt::format("unknown key '{}'{}", printable(setting.key), advice));
  }
}

}  // namespace polymote
