#include "tools/session/watcher.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace polymote::live {
namespace {

namespace fs = std::filesystem;

// A file that is still open may be half written, so plain writes do not count.
constexpr uint32_t saves = IN_CLOSE_WRITE | IN_MOVED_TO;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

Watcher::Watcher() : queue_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (queue_ < 0) fault_ = last_error();
}

Watcher::~Watcher() {
  if (queue_ >= 0) close(queue_);
}

void Watcher::watch(const FileSet& files) {
  names_.clear();
  for (const fs::path& file : files) {
    // Saving through a link writes its target, and saving by rename replaces the link.
    names_.emplace(resolved(file), file);
    names_.emplace(resolved(file.parent_path()) / file.filename(), file);
  }
  missing_folders_.clear();
  for (const auto& [place, name] : names_) missing_folders_.insert(place.parent_path());
  std::erase_if(folders_, [&](const auto& watched) {
    if (missing_folders_.erase(watched.second) > 0) return false;
    inotify_rm_watch(queue_, watched.first);
    return true;
  });
  FileSet not_news;
  watch_folders(not_news);
}

/// What is in a folder that has come back counts as saved.
void Watcher::watch_folders(FileSet& saved) {
  std::erase_if(missing_folders_, [&](const fs::path& folder) {
    const int watch = queue_ < 0 ? -1 : inotify_add_watch(queue_, folder.c_str(), saves | IN_MOVE_SELF | IN_ONLYDIR);
    if (watch < 0) {
      if (queue_ >= 0 && errno != ENOENT && errno != ENOTDIR) fault_ = last_error();
      return false;
    }
    folders_[watch] = folder;
    for (const auto& [place, name] : names_) {
      std::error_code ignored;
      if (place.parent_path() == folder && exists(place, ignored)) saved.insert(name);
    }
    return true;
  });
}

FileSet Watcher::take_saved() {
  FileSet saved;
  alignas(inotify_event) std::array<char, 4096> events;  // NOLINT(*-member-init)
  for (ssize_t size = 0; queue_ >= 0 && (size = read(queue_, events.data(), events.size())) > 0;) {
    for (const char* next = events.data(); next < events.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(next);
      note(event.wd, event.mask, next + sizeof(event), saved);
      next += sizeof(event) + event.len;
    }
  }
  watch_folders(saved);
  return saved;
}

void Watcher::note(int watch, uint32_t mask, const char* name, FileSet& saved) {
  if ((mask & IN_Q_OVERFLOW) != 0) {
    for (const auto& [place, asked] : names_) saved.insert(asked);
  }
  const auto folder = folders_.find(watch);
  if (folder == folders_.end()) return;
  if ((mask & (IN_IGNORED | IN_MOVE_SELF)) != 0) {
    inotify_rm_watch(queue_, watch);
    missing_folders_.insert(folder->second);
    folders_.erase(folder);
  } else if ((mask & saves) != 0) {
    const fs::path place = folder->second / name;
    saved.insert(place);
    for (auto [link, end] = names_.equal_range(place); link != end; ++link) saved.insert(link->second);
  }
}

}  // namespace polymote::live
