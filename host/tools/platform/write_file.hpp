// Writes results: to a file, whole or not at all, or to standard output.
#pragma once

#include <filesystem>
#include <string_view>

namespace polymote {

/// The new contents wait in a temporary file, which has no name where the file system allows that. A process that is
/// killed then leaves nothing behind. To replace several files together, make them all before committing any.
class PendingFile {
 public:
  /// Writes the bytes, which must outlive this object, and flushes them if they replace a file. Throws Error.
  PendingFile(std::filesystem::path path, std::string_view bytes);

  /// Renames the temporary file over the old one, with the old one's owner and mode. A file that a rename would part
  /// from its other hard links or from its owner is overwritten instead, and so is a pipe or a device. Throws Error.
  void commit();

 private:
  /// Closed and removed when it is destroyed.
  struct Temporary {
    Temporary() = default;
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary() { discard(); }

    void open_in(const std::filesystem::path& folder, unsigned mode);
    void move_to(const std::filesystem::path& target);
    void discard();

    int descriptor = -1;
    std::filesystem::path name;  // empty while it has none
  };

  enum class Method : uint8_t { rename, overwrite, stream };

  void prepare();

  std::filesystem::path path_;
  std::filesystem::path target_;  // `path_` with symbolic links followed
  std::string_view bytes_;
  Method method_ = Method::rename;
  Temporary temporary_;
};

/// Throws the Error that `write_file` would, as far as that can be known without writing.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one step. If it throws Error, the old file is untouched and nothing is left beside it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes a command's result to standard output. Throws Error if that fails.
void write_output(std::string_view text);

}  // namespace polymote
