// Finding things by name, and what to say when there is no such thing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "effect/names.hpp"

namespace polymote {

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
