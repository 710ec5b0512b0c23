#include "common/files/file_system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text/text.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

/// A script can make up names without end, and each would be cached.
constexpr size_t max_names = 4096;

/// The limit that marks an entry as a shared library.
constexpr uintmax_t library_mib = UINTMAX_MAX >> 20;

}  // namespace

std::string FileSystem::fetch(const fs::path& path, uintmax_t max_mib) const {
  if (!reader_ || max_mib == library_mib) return read_bytes(path, max_mib);
  std::optional<std::string> bytes;
  std::string why = "the program's file reader does not have it";
  try {
    bytes = reader_(path.lexically_normal().string());
  } catch (const std::exception& fault) {
    why = fault.what();
  }
  if (!bytes) throw Error({path.string()}, fmt::format("cannot read '{}': {}", path.string(), why));
  require_at_most(max_mib, path, bytes->size());
  return *std::move(bytes);
}

FileSystem::Entry& FileSystem::entry(const fs::path& path, uintmax_t max_mib) {
  const auto found = entries_.find(path.native());
  const bool known = found != entries_.end() &&
                     (found->second.max_mib >= max_mib || (found->second.bytes != nullptr && max_mib != library_mib));
  if (known) return found->second;
  if (entries_.size() >= max_names) std::erase_if(entries_, [](const auto& one) { return !one.second.bytes; });
  Entry read{.max_mib = max_mib};
  try {
    read.bytes = std::make_shared<const std::string>(fetch(path, max_mib));
  } catch (const Error& error) {
    read.failure = error.what();
  }
  return entries_[path.native()] = std::move(read);
}

const std::string& FileSystem::bytes(const fs::path& path, uintmax_t max_mib) {
  const Entry& found = entry(path, max_mib);
  if (!found.bytes) throw Error({path.string()}, found.failure);
  require_at_most(max_mib, path, found.bytes->size());
  return *found.bytes;
}

const std::string& FileSystem::text(const fs::path& path) {
  const std::string& read = bytes(path);
  std::optional<std::string>& text = entry(path, max_text_mib).text;
  if (!text) text = text_of(path, read);
  return *text;
}

void FileSystem::replace(const fs::path& path, std::string bytes) {
  entries_[path.native()] = {max_text_mib, std::make_shared<const std::string>(std::move(bytes))};
}

std::shared_ptr<const std::string> FileSystem::library(const fs::path& path) {
  bytes(path, library_mib);
  return entry(path, library_mib).bytes;
}

fs::path FileSystem::resolve(const fs::path& path) {
  if (const auto found = resolved_.find(path.native()); found != resolved_.end()) return found->second;
  if (resolved_.size() >= max_names) resolved_.clear();
  std::string written = path.native();
  std::ranges::replace(written, '\\', '/');
  return resolved_[path.native()] = reader_ ? fs::path(written) : resolve_path(path);
}

void FileSystem::require(const fs::path& path, std::string_view role, const Location& named_at) {
  if (const auto found = entries_.find(path.native()); found != entries_.end() && found->second.bytes) return;
  if (!reader_) return require_file(path, role, named_at);
  if (const Entry& read = entry(path, library_mib - 1); !read.bytes) throw Error(named_at, read.failure);
}

void FileSystem::check_links(const fs::path& file, const Location& named_at) {
  if (reader_ || links_ == Links::anywhere || checked_links_.contains({file.native(), named_at.file})) return;
  polymote::check_links(links_, file, named_at);
  if (checked_links_.size() >= max_names) checked_links_.clear();
  checked_links_.emplace(file.native(), named_at.file);
}

fs::path FileSystem::twin_of(const fs::path& script, std::string_view extension) {
  if (lower_case(script.extension().string()) == extension) return script;
  return resolve(fs::path(script).replace_extension(extension));
}

void FileSystem::require_folder(const SearchFolder& folder) const {
  std::error_code error;
  if (reader_ || fs::is_directory(folder.path, error)) return;
  throw Error(folder.named_at, fmt::format("there is no folder '{}'", folder.path.string()));
}

fs::path FileSystem::find_helper(const fs::path& path, const fs::path& user, const SearchPath& paths) {
  fs::path asked = resolve(path);
  const fs::path own_folder = normal_path(user).parent_path();
  if (!is_inside(asked, own_folder)) {
    for (const SearchFolder& folder : paths) {
      if (!is_inside(asked, folder.path)) continue;
      check_links(asked, folder.named_at);
      return asked;
    }
    throw Error({}, fmt::format("'{}' is outside the script's folder; keep helpers in or below it, or add their folder "
                                "to the effect's 'paths'",
                                path.string()));
  }

  check_links(asked, {user.string()});
  if (paths.empty() || holds(asked)) return asked;
  const fs::path name = normal_path(asked).lexically_relative(own_folder);
  std::vector<std::string_view> searched;
  for (const SearchFolder& folder : paths) {
    fs::path found = resolve((folder.path / name).lexically_normal());
    check_links(found, folder.named_at);
    if (holds(found)) {
      found_in_paths_[path.native()] = found.native();
      return found;
    }
    searched.emplace_back(folder.path.native());
  }
  throw Error({}, fmt::format("{}; nor is it in {}", entry(asked, max_text_mib).failure, list_of(searched, "or")));
}

Location FileSystem::located(Location where) const {
  if (const auto found = found_in_paths_.find(where.file); found != found_in_paths_.end()) where.file = found->second;
  return where;
}

void FileSystem::take_helper_names(const FileSystem& earlier) {
  found_in_paths_.insert(earlier.found_in_paths_.begin(), earlier.found_in_paths_.end());
}

Diagnostic FileSystem::quoted(Diagnostic diagnostic) noexcept {
  diagnostic.where = located(std::move(diagnostic.where));
  for (const auto& [asked, found] : found_in_paths_) {
    const std::string frame = '\n' + asked + ':';
    std::string stack = '\n' + diagnostic.stack;
    for (size_t at = 0; (at = stack.find(frame, at)) != std::string::npos; ++at)
      stack.replace(at + 1, asked.size(), found);
    diagnostic.stack = stack.substr(1);
  }
  if (diagnostic.source_line) return diagnostic;
  diagnostic.source_line.emplace();
  if (diagnostic.where.file.empty() || diagnostic.where.line == 0) return diagnostic;
  try {
    std::string_view rest = text(resolve(diagnostic.where.file));
    for (uint32_t line = 1; line < diagnostic.where.line && !rest.empty(); ++line) take_line(rest);
    diagnostic.source_line = take_line(rest);
  } catch (const std::exception&) {  // the diagnostic matters more than its quotation
  }
  return diagnostic;
}

std::vector<fs::path> FileSystem::names() const {
  std::vector<fs::path> read;
  for (const auto& [path, found] : entries_) {
    if (found.bytes) read.emplace_back(path);
  }
  return read;
}

FileSystem FileSystem::without_failures() const {
  FileSystem copy(*this);
  copy.checked_links_.clear();
  std::erase_if(copy.entries_, [](const auto& one) { return !one.second.bytes; });
  std::erase_if(copy.resolved_, [&](const auto& name) { return !copy.entries_.contains(name.second.native()); });
  return copy;
}

FileSet FileSystem::changes_in(FileSystem& later) const {
  FileSet changed;
  for (const auto& [path, then] : entries_) {
    if (!then.bytes) continue;
    const Entry& now = later.entry(path, then.max_mib);
    if (!now.bytes || *now.bytes != *then.bytes) changed.insert(normal_path(path));
  }
  return changed;
}

}  // namespace polymote
