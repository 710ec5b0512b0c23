#include "common/text/text.hpp"

#include <algorithm>
#include <cstdint>

#include "common/text/double_byte.hpp"

namespace polymote {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }
bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

/// The length of the well-formed UTF-8 sequence that starts `bytes`, or 0.
size_t sequence_length(std::string_view bytes) {
  const auto lead = static_cast<uint8_t>(bytes.front());
  if (lead < 0x80) return 1;
  const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : bytes.substr(1, length - 1)) {
    if (!is_continuation(byte)) return 0;
    code = (code << 6) | (static_cast<uint8_t>(byte) & 0x3FU);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  return code < least || code > 0x10FFFF || is_surrogate(code) ? 0 : length;
}

char32_t from_windows_1252(uint8_t byte) {
  constexpr std::u16string_view from_0x80 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(from_0x80.size() == 0x20);
  return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

std::string from_bytes(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    if (const size_t length = sequence_length(bytes); length > 0) {
      text += bytes.substr(0, length);
      bytes.remove_prefix(length);
    } else {
      append_utf8(text, from_windows_1252(static_cast<uint8_t>(bytes.front())));
      bytes.remove_prefix(1);
    }
  }
  return text;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const size_t units = bytes.size() / 2;
  const auto unit = [&](size_t index) -> char32_t {
    const auto first = static_cast<uint8_t>(bytes[2 * index]);
    const auto second = static_cast<uint8_t>(bytes[2 * index + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (size_t i = 0; i < units; ++i) {
    char32_t code = unit(i);
    if ((code & 0xFC00) == 0xD800 && i + 1 < units && (unit(i + 1) & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(++i) & 0x3FF);
    }
    append_utf8(text, is_surrogate(code) ? replacement : code);
  }
  if (bytes.size() % 2 != 0) append_utf8(text, replacement);
  return text;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string printable(std::string_view text, size_t limit) {
  const bool cut = text.size() > limit;
  while (cut && limit > 0 && is_continuation(text[limit])) --limit;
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

std::string decode_text(std::string_view bytes) {
  constexpr std::string_view bom = "\xEF\xBB\xBF";
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  const bool is_utf16 = big_endian || bytes.starts_with("\xFF\xFE");
  std::string text = is_utf16 ? from_utf16(bytes, big_endian) : from_bytes(bytes);
  if (!is_utf16 && text != bytes) text = from_bytes(without_false_marks(bytes));
  std::string_view rest = text;
  while (rest.starts_with(bom)) rest.remove_prefix(bom.size());
  return std::string(rest);
}

}  // namespace polymote
