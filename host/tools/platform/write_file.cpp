#include "tools/platform/write_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

/// Throws std::system_error for the result of a system call that failed.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

template <class Work>
void as_write_of(const fs::path& path, Work work) {
  try {
    work();
  } catch (const std::system_error& error) {
    throw Error({path.string()}, fmt::format("cannot write '{}': {}", path.string(), error.code().message()));
  }
}

template <class Work>
void with_open(const fs::path& path, int flags, Work work) {
  const int descriptor = checked(open(path.c_str(), flags | O_CLOEXEC));
  const auto close_it = [](const int* opened) { close(*opened); };
  const std::unique_ptr<const int, decltype(close_it)> closer(&descriptor, close_it);
  work(descriptor);
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = checked(TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size())));
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

/// If the write fails, this puts the old contents back, which takes no more room than they had.
void overwrite(int descriptor, std::string_view bytes) {
  const off_t old_size = checked(lseek(descriptor, 0, SEEK_END));
  std::string old(std::min(static_cast<size_t>(old_size), bytes.size()), '\0');
  old.resize(static_cast<size_t>(checked(pread(descriptor, old.data(), old.size(), 0))));
  const auto fill = [&](std::string_view start, off_t size) {
    checked(lseek(descriptor, 0, SEEK_SET));
    write_all(descriptor, start);
    checked(ftruncate(descriptor, size));
    checked(fsync(descriptor));
  };
  try {
    fill(bytes, std::ssize(bytes));
  } catch (const std::system_error&) {
    fill(old, old_size);
    throw;
  }
}

/// Renaming over a symbolic link would replace the link and not the file. The file need not exist yet.
fs::path behind_links(fs::path path) {
  std::error_code ignored;
  while (fs::is_symlink(path, ignored)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

/// Calls `create` with new names until one is free, and gives that name.
template <class Create>
fs::path create_hidden(const fs::path& folder, Create create) {
  static std::atomic<unsigned> serial;
  for (;;) {
    fs::path name = folder / fmt::format(".polymote-{}-{}", getpid(), serial++);
    const int result = create(name.c_str());
    if (result < 0 && errno == EEXIST) continue;
    checked(result);
    return name;
  }
}

constexpr const char* open_files = "/proc/self/fd";

}  // namespace

void PendingFile::Temporary::open_in(const fs::path& folder, unsigned mode) {
  if (access(open_files, X_OK) == 0) descriptor = open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor >= 0) return;
  name = create_hidden(
      folder, [&](const char* free) { return descriptor = open(free, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode); });
}

void PendingFile::Temporary::move_to(const fs::path& target) {
  if (name.empty()) {
    const std::string self = fmt::format("{}/{}", open_files, descriptor);
    const auto link_as = [&](const char* free) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, free, AT_SYMLINK_FOLLOW);
    };
    if (link_as(target.c_str()) == 0) return;
    // A link cannot replace a file, so the temporary file has a name between these two calls.
    name = create_hidden(target.parent_path(), link_as);
  }
  fs::rename(name, target);
  name.clear();
}

void PendingFile::Temporary::discard() {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
  if (!name.empty()) unlink(std::exchange(name, {}).c_str());
}

PendingFile::PendingFile(fs::path path, std::string_view bytes) : path_(std::move(path)), bytes_(bytes) {
  as_write_of(path_, [&] { prepare(); });
}

void PendingFile::prepare() {
  struct stat old {};
  const bool replaces = stat(path_.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) checked(-1);
  if (replaces && !S_ISREG(old.st_mode)) {
    method_ = Method::stream;
    return;
  }
  if (replaces) checked(access(path_.c_str(), W_OK));

  // A file that will be overwritten gets a temporary one too, to show that the new contents fit.
  target_ = behind_links(path_);
  temporary_.open_in(target_.parent_path(), replaces ? 0600 : 0666);
  write_all(temporary_.descriptor, bytes_);
  if (replaces && (old.st_nlink > 1 || fchown(temporary_.descriptor, old.st_uid, old.st_gid) != 0)) {
    method_ = Method::overwrite;
    return;
  }
  if (replaces) checked(fchmod(temporary_.descriptor, old.st_mode & ALLPERMS));
  // A network file system, which has no unnamed files, may report a full disk only now.
  if (replaces || !temporary_.name.empty()) checked(fsync(temporary_.descriptor));
}

void PendingFile::commit() {
  as_write_of(path_, [&] {
    switch (method_) {
      case Method::rename: return temporary_.move_to(target_);
      case Method::overwrite:
        temporary_.discard();
        return with_open(path_, O_RDWR, [&](int descriptor) { overwrite(descriptor, bytes_); });
      case Method::stream: return with_open(path_, O_WRONLY, [&](int descriptor) { write_all(descriptor, bytes_); });
    }
  });
}

void require_writable(const fs::path& path) {
  const auto fail = [&](const std::string& why) {
    throw Error({path.string()}, fmt::format("cannot write '{}': {}", path.string(), why));
  };
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::is_directory(old)) fail("it is a folder, not a file");
  const fs::path needed = fs::exists(old) ? path : path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) fail(std::generic_category().message(errno));
}

void write_file(const fs::path& path, std::string_view bytes) { PendingFile(path, bytes).commit(); }

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error({}, "cannot write to standard output: " + std::generic_category().message(errno));
  }
}

}  // namespace polymote
