// Which names params, attributes and a game's functions may have, and finding things by them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/diagnostic.hpp"

namespace polymote {

/// Throws Error unless every bundled language can write the name after a dot. `role` is such as "param".
void check_identifier(const std::string& name, const Location& where, std::string_view role);

template <class Named>
std::optional<size_t> index_named(const std::vector<Named>& items, std::string_view name) {
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].name == name) return i;
  }
  return std::nullopt;
}

/// "; did you mean 'x'?", or failing that "; choose x or y".
std::string advice(std::string_view word, std::span<const std::string_view> choices);

/// "no `role` 'word'", with advice.
std::string none_among(std::span<const std::string_view> choices, std::string_view word, std::string_view role);

template <class Named>
std::string none_named(const std::vector<Named>& items, std::string_view name, std::string_view role) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const Named& item : items) names.emplace_back(item.name);
  return none_among(names, name, role);
}

}  // namespace polymote
