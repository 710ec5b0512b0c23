// The files of one effect or script, as they were when first read: from the disk, or from a game's own reader.
#pragma once

#include <any>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "common/files/files.hpp"
#include "common/files/links.hpp"
#include "common/files/search_path.hpp"

namespace polymote {

/// Absolute and lexically normal.
using FileSet = std::set<std::filesystem::path>;

inline std::filesystem::path normal_path(const std::filesystem::path& file) {
  return absolute(file).lexically_normal();
}

/// It caches failures too, so asking for a file again never touches the disk. Its members throw Error.
class FileSystem {
 public:
  /// Gives nothing for a file that does not exist.
  using Reader = std::function<std::optional<std::string>(const std::string& path)>;

  /// Without a reader, it reads the disk. A reader's files have no links.
  explicit FileSystem(Reader reader = {}, Links links = Links::anywhere) : reader_(std::move(reader)), links_(links) {}

  /// These four do what the functions of files.hpp do on the disk.
  const std::string& bytes(const std::filesystem::path& path, uintmax_t max_mib = max_text_mib);
  const std::string& text(const std::filesystem::path& path);
  std::filesystem::path resolve(const std::filesystem::path& path);
  void require(const std::filesystem::path& path, std::string_view role, const Location& named_at);

  /// From now on the file holds these bytes, whatever is on the disk.
  void replace(const std::filesystem::path& path, std::string bytes);

  /// What `decode` makes of a file. It is called once for each `way`, and copies of this object keep the result.
  template <class Decode>
  auto decoded(const std::filesystem::path& path, const std::string& way, Decode decode) {
    if (const auto found = decoded_.find({path.native(), way}); found != decoded_.end())
      return std::any_cast<decltype(decode())>(found->second);
    auto result = decode();
    decoded_[{path.native(), way}] = result;
    return result;
  }

  /// A shared library's bytes, of any size. They come from the disk even if there is a reader.
  std::shared_ptr<const std::string> library(const std::filesystem::path& path);
  /// Whether `bytes` would succeed.
  bool holds(const std::filesystem::path& path) { return entry(path, max_text_mib).bytes != nullptr; }
  /// As in links.hpp.
  void check_links(const std::filesystem::path& file, const Location& named_at);
  /// The script of the same name in the language that has this extension. It need not exist.
  std::filesystem::path twin_of(const std::filesystem::path& script, std::string_view extension);

  /// Throws an Error at `named_at` unless the folder exists. A reader has no folders, so any passes.
  void require_folder(const SearchFolder& folder) const;
  /// The helper that `user`, a script or a shader, means by this path. That is the file itself if it is in or below
  /// the user's folder, or one of `paths`. If it is missing from the user's folder, it is the first file of the same
  /// relative name in `paths`.
  std::filesystem::path find_helper(const std::filesystem::path& path, const std::filesystem::path& user,
                                    const SearchPath& paths);
  /// A plugin knows a helper in `paths` by the name that it asked for. This gives the place in the file that it got.
  Location located(Location where) const;
  /// Learns those names, for a script that has outlived the earlier files.
  void take_helper_names(const FileSystem& earlier);

  /// Locates the diagnostic, and sets its source line from these files unless it has one.
  Diagnostic quoted(Diagnostic diagnostic) noexcept;

  /// The files that have been read, by the names that were asked for.
  std::vector<std::filesystem::path> names() const;
  /// A copy that will look again for the files that this could not read.
  FileSystem without_failures() const;
  /// The files that this has read and that are no longer the same in `later`.
  FileSet changes_in(FileSystem& later) const;

 private:
  struct Entry {
    uintmax_t max_mib = 0;
    std::shared_ptr<const std::string> bytes;  // null if it could not be read
    std::string failure;
    std::optional<std::string> text;
  };

  Entry& entry(const std::filesystem::path& path, uintmax_t max_mib);
  std::string fetch(const std::filesystem::path& path, uintmax_t max_mib) const;

  Reader reader_;
  Links links_;
  std::map<std::string, Entry> entries_;
  std::map<std::pair<std::string, std::string>, std::any> decoded_;
  std::map<std::string, std::filesystem::path> resolved_;
  std::map<std::string, std::string> found_in_paths_;            // by the name that was asked for
  std::set<std::pair<std::string, std::string>> checked_links_;  // a file, and the one that names it
};

}  // namespace polymote
