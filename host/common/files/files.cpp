#include "common/files/files.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>
#include <vector>

#include "common/text/text.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view why) {
  throw Error({path.string()}, fmt::format("cannot read '{}': {}", path.string(), why));
}

std::string as_utf8(const fs::path& path, std::string_view bytes) {
  constexpr char32_t not_utf8 = 0xFDD0;  // PM_NOT_UTF8
  if (!is_utf16(bytes)) return utf8::replace_invalid(bytes, not_utf8);
  std::u16string units(bytes.size() / 2, u'\0');
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (units.front() == 0xFFFE) {  // the byte order is not this processor's
    for (char16_t& unit : units) unit = static_cast<char16_t>(unit << 8U | unit >> 8U);
  }
  try {
    if (bytes.size() % 2 == 0) return utf8::utf16to8(units);
  } catch (const utf8::exception&) {  // an unpaired surrogate
  }
  fail(path, "it starts as UTF-16, but is damaged; save it as UTF-8");
}

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  char previous = '\0';
  for (const char byte : text) {
    if (byte != '\n' || previous != '\r') result += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  return result;
}

/// "; did you mean ...?" among the files beside a missing one that have its extension.
std::string suggest_neighbour(const fs::path& missing) {
  const std::string extension = lower_case(missing.extension().string());
  std::vector<std::string> names;
  std::error_code error;
  fs::directory_iterator entry(missing.has_parent_path() ? missing.parent_path() : ".", error);
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name != missing.filename() && lower_case(name.extension().string()) == extension) names.push_back(name);
  }
  return did_you_mean(missing.filename().string(), std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace

void require_at_most(uintmax_t max_mib, const fs::path& path, uintmax_t size) {
  if (size > max_mib << 20) fail(path, fmt::format("it is over the limit of {} MiB", max_mib));
}

std::string read_bytes(const fs::path& path, uintmax_t max_mib) {
  // Opening a pipe would block, and a device may never end, so the kind of file is checked first.
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) fail(path, error.message());
  if (fs::is_directory(status)) fail(path, "it is a folder, not a file");
  if (!fs::is_regular_file(status)) fail(path, "it is not an ordinary file");
  const uintmax_t size = fs::file_size(path, error);
  if (error) fail(path, error.message());
  require_at_most(max_mib, path, size);

  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (file) bytes.resize(static_cast<size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount()));
  if (!file.is_open() || file.bad()) fail(path, std::generic_category().message(errno));
  return bytes;
}

std::string read_text(const fs::path& path) { return text_of(path, read_bytes(path)); }

std::string text_of(const fs::path& path, std::string_view bytes) {
  std::string text = with_unix_line_ends(as_utf8(path, bytes));
  size_t start = 0;
  while (utf8::starts_with_bom(std::string_view(text).substr(start))) start += 3;
  text.erase(0, start);
  if (text.find('\0') != std::string::npos) fail(path, "it is not text; save it as UTF-8");
  if (text.starts_with("#!")) text.erase(0, text.find('\n'));
  return text;
}

fs::path resolve_path(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  std::string written = path.string();
  std::replace(written.begin(), written.end(), '\\', '/');
  fs::path wanted = written;
  if (fs::exists(wanted, error)) return wanted;
  const std::string extension = lower_case(wanted.extension().string());
  fs::directory_iterator entry(wanted.has_parent_path() ? wanted.parent_path() : ".", error);
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path& found = entry->path();
    if (found.stem() == wanted.stem() && lower_case(found.extension().string()) == extension) {
      return wanted.replace_filename(found.filename());
    }
  }
  return path;
}

void require_file(const fs::path& path, std::string_view role, const Location& named_at) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_regular_file(status)) return;
  const std::string why = status.type() == fs::file_type::not_found ? "does not exist" + suggest_neighbour(path)
                          : error                                   ? "cannot be read: " + error.message()
                          : fs::is_directory(status)                ? "is a folder, not a file"
                                                                    : "is not an ordinary file";
  throw Error(named_at, fmt::format("the {} '{}' {}", role, path.string(), why));
}

}  // namespace polymote
