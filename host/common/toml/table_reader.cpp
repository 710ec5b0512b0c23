#include "common/toml/table_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"

namespace polymote {

TableReader::TableReader(const Setting& table)
    : settings_(table.table(SIZE_MAX)), asked_(table.asked.get()), where_(table.where), planar_(table.planar) {}

const Setting* TableReader::find(std::string_view key) {
  if (std::find(known_.begin(), known_.end(), key) == known_.end()) known_.emplace_back(key);
  const auto found = std::find_if(settings_.begin(), settings_.end(), [&](const Setting& s) { return s.key == key; });
  const Setting* const setting = found != settings_.end() ? &*found : nullptr;
  if (asked_ != nullptr && std::ranges::count(asked_->keys, key, &KeyInfo::name) == 0) {
    KeyInfo& noted = asked_->keys.emplace_back(KeyInfo{.name = std::string(key), .section = std::string(section_)});
    if (setting != nullptr) noted.value = *setting;
  }
  return setting;
}

// A key is listed where it was last described, since some are looked at before their turn.
const Setting* TableReader::find(std::string_view key, KeyInfo form) {
  const Setting* const setting = find(key);
  if (asked_ == nullptr || form.form == Form::unknown) return setting;
  const auto earlier = std::ranges::find(asked_->keys, key, &KeyInfo::name);
  form.name = key;
  form.section = section_;
  form.value = setting != nullptr ? *setting : std::move(earlier->value);
  asked_->keys.erase(earlier);
  asked_->keys.push_back(std::move(form));
  return setting;
}

Vector TableReader::vector(std::string_view key, const Vector& fallback, Limits limits) {
  // An editor shows a 2D effect's vectors without their Z.
  const auto shown = std::span(fallback).first(planar_ ? 2 : 3);
  const Setting* const setting =
      asked_ == nullptr ? find(key)
                        : find(key, {.form = Form::vector, .limits = limits, .fallback = numbers_value(shown)});
  return setting != nullptr ? setting->vector(limits) : fallback;
}

TableReader::Items TableReader::list(std::string_view key, size_t limit, KeyInfo entry) {
  entry.holds = Holds::list;
  const Setting* const setting = find(key, std::move(entry));
  return setting != nullptr ? setting->list(limit) : Items();
}

TableReader::Items TableReader::table(std::string_view key, size_t limit, KeyInfo entry) {
  entry.holds = Holds::map;
  const Setting* const setting = find(key, std::move(entry));
  return setting != nullptr ? setting->table(limit) : Items();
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
