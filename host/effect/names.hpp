// Which names params, attributes and a game's functions may have, and finding things by them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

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

}  // namespace polymote
