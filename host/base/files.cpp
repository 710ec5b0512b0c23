#include "base/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include "base/file_cache.hpp"
#include "base/pending_file.hpp"
#include "base/text.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_text_mib = 16;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const fs::path& path, std::string_view verb, std::string_view why) {
  throw Error({path.string()}, fmt::format("cannot {} '{}': {}", verb, path.string(), why));
}

void require_small(const fs::path& path, uintmax_t size) {
  if (size > max_text_mib << 20) fail(path, "read", fmt::format("it is over the limit of {} MiB", max_text_mib));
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

std::string read_bytes(const fs::path& path) {
  if (FileCache* const cache = FileCache::in_use()) {
    const std::string& bytes = cache->bytes(path);
    require_small(path, bytes.size());
    return bytes;
  }
  // Opening a pipe would block, and a device may never end, so the kind of file is checked first.
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) fail(path, "read", error.message());
  if (fs::is_directory(status)) fail(path, "read", "it is a folder, not a file");
  if (!fs::is_regular_file(status)) fail(path, "read", "it is not an ordinary file");
  const uintmax_t size = fs::file_size(path, error);
  if (error) fail(path, "read", error.message());
  require_small(path, size);

  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail(path, "read", last_error().message());
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get()) != 0) fail(path, "read", last_error().message());
  return bytes;
}

std::string read_text(const fs::path& path) {
  FileCache* const cache = FileCache::in_use();
  return cache != nullptr ? cache->text(path) : text_of(path, read_bytes(path));
}

std::string text_of(const fs::path& path, std::string_view bytes) {
  require_small(path, bytes.size());
  std::string text = with_unix_line_ends(decode_text(bytes));
  if (text.find('\0') != std::string::npos) fail(path, "read", "it is not text; save it as UTF-8");
  if (text.starts_with("#!")) text.erase(0, text.find('\n'));
  return text;
}

fs::path as_saved(const fs::path& path) {
  if (FileCache* const cache = FileCache::in_use()) return cache->as_saved(path);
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
  if (FileCache* const cache = FileCache::in_use(); cache != nullptr && cache->has_reader()) {
    try {
      cache->bytes(path);
      return;
    } catch (const Error& failure) {
      throw Error(named_at, failure.what());
    }
  }
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_regular_file(status)) return;
  const std::string why = status.type() == fs::file_type::not_found ? "does not exist" + suggest_neighbour(path)
                          : error                                   ? "cannot be read: " + error.message()
                          : fs::is_directory(status)                ? "is a folder, not a file"
                                                                    : "is not an ordinary file";
  throw Error(named_at, fmt::format("the {} '{}' {}", role, path.string(), why));
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::is_directory(old)) fail(path, "write", "it is a folder, not a file");
  const fs::path needed = fs::exists(old) ? path : path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) fail(path, "write", last_error().message());
}

void write_file(const fs::path& path, std::string_view bytes) { PendingFile(path, bytes).commit(); }

}  // namespace polymote
