// Cuts GLSL into tokens.
#pragma once

#include <algorithm>
#include <string_view>

namespace polymote::glsl {

inline constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Removes up to this many bytes from the front, and returns them.
inline std::string_view take(std::string_view& text, size_t bytes) {
  const std::string_view taken = text.substr(0, bytes);
  text.remove_prefix(taken.size());
  return taken;
}

inline std::string_view take_any_of(std::string_view& text, std::string_view letters) {
  return take(text, text.find_first_not_of(letters));
}

/// A comment, a word, or one other byte.
inline std::string_view take_token(std::string_view& text) {
  if (text.starts_with("//")) return take(text, text.find('\n'));
  if (text.starts_with("/*")) return take(text, std::min(text.find("*/", 2), text.size()) + 2);
  return take(text, std::max<size_t>(text.find_first_not_of(word_letters), 1));
}

}  // namespace polymote::glsl
