#include "scene/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace polymote {

std::string advice(std::string_view word, std::span<const std::string_view> choices) {
  constexpr size_t most_listed = 12;
  if (choices.empty()) return "; there are none";
  if (std::string guess = did_you_mean(word, choices); !guess.empty()) return guess;
  if (choices.size() <= most_listed) return "; choose " + list_of(choices, "or");
  return fmt::format("; choose one such as {}", list_of(choices.first(most_listed), "or"));
}

std::string none_among(std::span<const std::string_view> choices, std::string_view word, std::string_view role) {
  return fmt::format("no {} '{}'{}", role, printable(word), advice(word, choices));
}

}  // namespace polymote
