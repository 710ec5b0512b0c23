// The way to a value in a TOML document, such as {"emitter", 0, "shape", "radius"}.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <vector>

namespace polymote {

/// A table's key, or a place in a list.
struct KeyStep {
  KeyStep(std::string name) : key(std::move(name)) {}  // NOLINT(google-explicit-constructor)
  KeyStep(const char* name) : key(name) {}             // NOLINT(google-explicit-constructor)
  template <std::integral Index>
  KeyStep(Index place) : index(static_cast<size_t>(place)) {}  // NOLINT(google-explicit-constructor)

  bool is_index() const { return index != SIZE_MAX; }
  auto operator<=>(const KeyStep&) const = default;

  std::string key;
  size_t index = SIZE_MAX;
};

using KeyPath = std::vector<KeyStep>;

inline KeyPath operator/(KeyPath path, KeyStep step) {
  path.push_back(std::move(step));
  return path;
}

inline KeyPath parent_of(KeyPath path) {
  path.pop_back();
  return path;
}

}  // namespace polymote
