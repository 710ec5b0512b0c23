#include "common/text/double_byte.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "common/text/text.hpp"

namespace polymote {
namespace {

bool is_lead(char byte) { return static_cast<uint8_t>(byte) >= 0x81; }
bool is_trail(char byte) { return static_cast<uint8_t>(byte) >= 0x40 && byte != '\x7F'; }

/// The places of the second bytes, or none if the bytes do not pair up.
std::vector<size_t> second_bytes(std::string_view bytes) {
  std::vector<size_t> places;
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (!is_lead(bytes[at])) continue;
    if (++at == bytes.size() || !is_trail(bytes[at])) return {};
    places.push_back(at);
  }
  return places;
}

ptrdiff_t unmatched_brackets(std::string_view text) {
  return std::abs(std::count(text.begin(), text.end(), '[') - std::count(text.begin(), text.end(), ']'));
}

/// Whether the backslash at `at` makes sense as the start of an escape in a string.
bool escapes(std::string_view bytes, size_t at) {
  constexpr size_t reach = 200;
  const std::string_view rest = bytes.substr(at + 1, reach);
  if (rest.empty()) return false;
  if (rest.front() != '"' && rest.front() != '\'') return is_name_character(rest.front()) || rest.front() == '\\';
  // An escaped quote leaves its string open, so an odd number of plain ones follow on its line.
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  bool open = false;
  for (size_t i = 1; i < line.size(); ++i) open ^= line[i] == line.front() && line[i - 1] != '\\';
  return open;
}

}  // namespace

std::string without_false_marks(std::string_view bytes) {
  std::string with_brackets(bytes);
  std::string without_brackets(bytes);
  for (const size_t at : second_bytes(bytes)) {
    if (bytes[at] == '\\' && !escapes(bytes, at)) with_brackets[at] = without_brackets[at] = '?';
    if (bytes[at] == '[' || bytes[at] == ']') without_brackets[at] = '?';
  }
  return unmatched_brackets(without_brackets) < unmatched_brackets(with_brackets) ? without_brackets : with_brackets;
}

}  // namespace polymote
