#include "base/file_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/files.hpp"
#include "base/links.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

/// A script can make up names without end, and each would be remembered.
constexpr size_t most_names = 4096;

thread_local FileCache* current = nullptr;

/// Runs `work` on the disk itself.
template <class Work>
auto uncached(Work work) {
  const auto restore = [](FileCache* cache) { current = cache; };
  const std::unique_ptr<FileCache, decltype(restore)> outer(std::exchange(current, nullptr), restore);
  return work();
}

}  // namespace

FileCache::Use::Use(FileCache& cache) : outer_(std::exchange(current, &cache)) {}

FileCache::Use::~Use() { current = outer_; }

FileCache* FileCache::in_use() { return current; }

std::string FileCache::fetch(const fs::path& path) const {
  if (!reader_) return uncached([&] { return read_bytes(path); });
  std::string why = "the program's file reader does not have it";
  try {
    std::optional<std::string> bytes = uncached([&] { return reader_(path.lexically_normal().string()); });
    if (bytes) return *std::move(bytes);
  } catch (const std::exception& fault) {
    why = fault.what();
  }
  throw Error({path.string()}, fmt::format("cannot read '{}': {}", path.string(), why));
}

FileCache::Entry& FileCache::entry(const fs::path& path) {
  if (const auto found = entries_.find(path.native()); found != entries_.end()) return found->second;
  if (entries_.size() >= most_names) std::erase_if(entries_, [](const auto& entry) { return !entry.second.bytes; });
  Entry read;
  try {
    read.bytes = std::make_shared<const std::string>(fetch(path));
  } catch (const Error& error) {
    read.failure = error.what();
  }
  return entries_.emplace(path.native(), std::move(read)).first->second;
}

FileCache::Entry& FileCache::library_entry(const fs::path& path) {
  Entry& found = entries_[path.native()];
  if (found.is_library) return found;
  // Opening a pipe would block.
  std::error_code ignored;
  std::ifstream file;
  if (fs::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
  found = {.is_library = true};
  if (file.is_open()) {
    std::ostringstream bytes;
    bytes << file.rdbuf();
    found.bytes = std::make_shared<const std::string>(std::move(bytes).str());
  } else {
    found.failure = "cannot read the library; it must be an ordinary file on the disk, which you may read";
  }
  return found;
}

std::shared_ptr<const std::string> FileCache::library(const fs::path& path) {
  const Entry& found = library_entry(path);
  if (!found.bytes) throw Error({path.string()}, found.failure);
  return found.bytes;
}

std::shared_ptr<const std::string> read_library(const fs::path& path) {
  return current != nullptr ? current->library(path) : FileCache().library(path);
}

const std::string& FileCache::bytes(const fs::path& path) {
  const Entry& found = entry(path);
  if (!found.bytes) throw Error({path.string()}, found.failure);
  return *found.bytes;
}

const std::string& FileCache::text(const fs::path& path) {
  const std::string& read = bytes(path);
  std::optional<std::string>& text = entry(path).text;
  if (!text) text = text_of(path, read);
  return *text;
}

const fs::path& FileCache::as_saved(const fs::path& path) {
  if (const auto found = saved_names_.find(path.native()); found != saved_names_.end()) return found->second;
  if (saved_names_.size() >= most_names) saved_names_.clear();
  std::string written = path.native();
  std::replace(written.begin(), written.end(), '\\', '/');
  fs::path saved = reader_ ? fs::path(written) : uncached([&] { return polymote::as_saved(path); });
  return saved_names_.emplace(path.native(), std::move(saved)).first->second;
}

fs::path FileCache::link_out_of(const fs::path& folder, const fs::path& file) {
  if (reader_) return {};
  const std::pair key(folder.native(), file.native());
  if (const auto found = links_out_.find(key); found != links_out_.end()) return found->second;
  if (links_out_.size() >= most_names) links_out_.clear();
  return links_out_[key] = polymote::link_out_of(folder, file);
}

FileCache FileCache::without_failures() const {
  FileCache copy(*this);
  copy.links_out_.clear();
  std::erase_if(copy.entries_, [](const auto& entry) { return !entry.second.bytes; });
  std::erase_if(copy.saved_names_, [&](const auto& name) { return !copy.entries_.contains(name.second.native()); });
  return copy;
}

std::vector<fs::path> FileCache::changes_in(FileCache& later) const {
  std::vector<fs::path> changed;
  for (const auto& [path, then] : entries_) {
    if (!then.bytes) continue;
    const Entry& now = then.is_library ? later.library_entry(path) : later.entry(path);
    if (!now.bytes || *now.bytes != *then.bytes) changed.emplace_back(path);
  }
  return changed;
}

}  // namespace polymote
