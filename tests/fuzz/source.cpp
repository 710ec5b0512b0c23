// Source decoding: any bytes give clean UTF-8 or an error, and that text reads back from each way of saving it.
#include <iconv.h>

#include <algorithm>
#include <string>

#include "common/files/files.hpp"
#include "common/text/code_text.hpp"
#include "common/text/text.hpp"
#include "target.hpp"

namespace polymote::test {
namespace {

constexpr std::string_view bom = "\xEF\xBB\xBF";

std::string read_back(std::string_view bytes) { return read_text(scratch_file("input.lua", bytes)); }

std::string converted(iconv_t converter, std::string text) {
  std::string bytes(2 * text.size(), '\0');
  char* in = text.data();
  char* out = bytes.data();
  size_t in_left = text.size();
  size_t out_left = bytes.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  bytes.resize(bytes.size() - out_left);
  return bytes;
}

std::string with_line_ends(std::string_view text, std::string_view end) {
  std::string saved;
  for (const char& byte : text) saved += byte == '\n' ? end : std::string_view(&byte, 1);
  return saved;
}

}  // namespace

bool fuzz(std::string_view input) {
  insist(is_utf8(decode_text(input)), "decoded text is UTF-8");
  std::string text;
  try {
    text = read_back(input);
  } catch (const Error&) {
    insist(input.find('\0') != std::string_view::npos || is_utf16(input), "only UTF-16 or a zero byte is refused");
    return false;
  }
  insist(is_utf8(text) && is_utf8(printable(text, input.size() / 2)), "text is UTF-8, and so is a quotation of it");
  insist(text.find('\r') == std::string::npos && text.find('\0') == std::string::npos, "text has no CR and no NUL");
  insist(!text.starts_with(bom) && !text.starts_with("#!"), "text starts with no BOM and no shebang");
  const std::string code = code_of(text);
  const auto lines = static_cast<size_t>(std::count(text.begin(), text.end(), '\n'));
  insist(code.size() == text.size() && std::count(code.begin(), code.end(), '\n') == static_cast<ptrdiff_t>(lines),
         "code stays in place");
  for (const DecimalComma& comma : decimal_commas(text)) {
    insist(comma.line <= lines + 1 && text.find(comma.written) != std::string::npos, "a decimal comma is in the text");
  }

  static iconv_t to_little = iconv_open("UTF-16LE", "UTF-8");
  static iconv_t to_big = iconv_open("UTF-16BE", "UTF-8");
  const std::string marked = std::string(bom) + with_line_ends(text, "\r\n");
  insist(read_back(text) == text, "clean text is left alone");
  insist(read_back(with_line_ends(text, "\r")) == text, "CR ends a line");
  insist(read_back(marked) == text, "a BOM and CRLF change nothing");
  insist(read_back(converted(to_little, marked)) == text, "UTF-16LE reads back");
  insist(read_back(converted(to_big, marked)) == text, "UTF-16BE reads back");
  return true;
}

}  // namespace polymote::test
