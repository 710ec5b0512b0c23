#include "common/text/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <cstdint>

namespace polymote {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string printable(std::string_view text, size_t limit) {
  const bool cut = text.size() > limit;
  while (cut && limit > 0 && (static_cast<uint8_t>(text[limit]) & 0xC0) == 0x80) --limit;  // mid-character
  std::string shown(text.substr(0, limit));
  for (char& byte : shown) {
    if ((static_cast<uint8_t>(byte) < ' ' && byte != '\t') || byte == '\x7F') byte = '?';
  }
  return cut ? shown + "..." : shown;
}

std::string list_of(std::span<const std::string_view> words, std::string_view conjunction) {
  std::string list;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && i + 1 < words.size()) list += ", ";
    if (i > 0 && i + 1 == words.size()) list.append(" ").append(conjunction).append(" ");
    list += words[i];
  }
  return list;
}

std::string csv_cell(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string_view::npos && text.find_first_of("=+-@") == first;
  if (!formula && text.find_first_of(",;\" \t\r\n") == std::string_view::npos) return std::string(text);
  std::string cell = formula ? "\"'" : "\"";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool is_name_character(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_';
}

bool has_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_name_character(text[at - 1])) && (end == text.size() || !is_name_character(text[end]))) {
      return true;
    }
  }
  return false;
}

std::string decode_text(std::string_view bytes) { return utf8::replace_invalid(bytes); }

}  // namespace polymote
