// Files as they were when first read, from the disk or from an embedding program's own reader.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace polymote {

/// While a `Use` of it lives, the readers of files.hpp go through it on that thread. It remembers failures too, so that
/// asking again never touches the disk.
class FileCache {
 public:
  /// Gives nothing for a file that does not exist.
  using Reader = std::function<std::optional<std::string>(const std::string& path)>;

  class Use {
   public:
    explicit Use(FileCache& cache);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    FileCache* outer_;
  };

  /// Without a reader, it reads the disk.
  explicit FileCache(Reader reader = {}) : reader_(std::move(reader)) {}

  /// Null outside a `Use`.
  static FileCache* in_use();

  bool has_reader() const { return reader_ != nullptr; }

  /// Throws Error.
  const std::string& bytes(const std::filesystem::path& path);
  /// As `read_text`, decoded once. Throws Error.
  const std::string& text(const std::filesystem::path& path);
  /// As `read_library`. Throws Error.
  std::shared_ptr<const std::string> library(const std::filesystem::path& path);
  /// Whether `bytes` has anything to give.
  bool holds(const std::filesystem::path& path) { return entry(path).bytes != nullptr; }
  /// As the function of that name.
  const std::filesystem::path& as_saved(const std::filesystem::path& path);
  /// As the function of that name. With a reader there are no links.
  std::filesystem::path link_out_of(const std::filesystem::path& folder, const std::filesystem::path& file);

  /// A copy that will look again for the files that this could not read.
  FileCache without_failures() const;
  /// The files that this has read and that are no longer the same in `later`.
  std::vector<std::filesystem::path> changes_in(FileCache& later) const;

 private:
  struct Entry {
    std::shared_ptr<const std::string> bytes;
    std::string failure;
    std::optional<std::string> text;
    bool is_library = false;
  };

  Entry& entry(const std::filesystem::path& path);
  Entry& library_entry(const std::filesystem::path& path);
  std::string fetch(const std::filesystem::path& path) const;

  Reader reader_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::filesystem::path> saved_names_;
  std::map<std::pair<std::string, std::string>, std::filesystem::path> links_out_;  // by folder and file
};

/// A shared library's bytes, of any size. They come from the disk even where the cache in use has a reader. Throws
/// Error.
std::shared_ptr<const std::string> read_library(const std::filesystem::path& path);

/// What `read_text` makes of a file's bytes. Throws Error.
std::string text_of(const std::filesystem::path& path, std::string_view bytes);

}  // namespace polymote
