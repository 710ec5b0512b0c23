#include "tools/platform/watcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <optional>

#include "tools/platform/event_loop.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

/// libuv reports each write and no close. But Linux refuses a read lease on a file that is open for writing.
bool is_open_for_writing(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  fcntl(descriptor, F_SETSIG, SIGURG);  // A writer that breaks the lease would otherwise end us with SIGIO.
  const bool refused = fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(descriptor);
  return refused;
}

struct FolderWatch : uv_fs_event_t {
  fs::path folder;
};

}  // namespace

struct Watcher::State {
  static void on_change(uv_fs_event_t* handle, const char* name, int /*events*/, int /*status*/) {
    State& state = *static_cast<State*>(handle->loop->data);
    const fs::path& folder = static_cast<FolderWatch*>(handle)->folder;
    if (name == nullptr) return;
    state.changed.insert(folder / name);
    // A folder that is moved or removed is reported under its own name.
    if (folder.filename() == name) uv_fs_event_stop(handle);
  }

  /// Starts the watches of folders that exist now, and returns the watched files in those folders.
  FileSet start_watches() {
    FileSet found;
    for (const auto& [place, name] : names) {
      if (!loop) break;
      const auto [entry, added] = watches.try_emplace(place.parent_path());
      FolderWatch& watch = entry->second;
      if (added) uv_fs_event_init(&*loop, &watch);
      watch.folder = entry->first;
      if (uv_is_active(reinterpret_cast<uv_handle_t*>(&watch)) != 0) continue;
      const int result = uv_fs_event_start(&watch, on_change, watch.folder.c_str(), 0);
      if (result != 0 && result != UV_ENOENT && result != UV_ENOTDIR) fault = uv_strerror(result);
      for (const auto& [other, other_name] : names) {
        if (result == 0 && other.parent_path() == watch.folder) found.insert(other);
      }
    }
    return found;
  }

  std::multimap<fs::path, fs::path> names;  // from a file's real path to those that it was asked for by
  std::map<fs::path, FolderWatch> watches;  // one that is no longer needed is stopped, and stays
  FileSet changed;
  std::string fault;
  std::optional<EventLoop> loop;
};

Watcher::Watcher() : state_(std::make_unique<State>()) {
  try {
    state_->loop.emplace(state_.get());
  } catch (const std::system_error& error) {
    state_->fault = error.what();
  }
}

Watcher::~Watcher() = default;

void Watcher::watch(const FileSet& files) {
  state_->names.clear();
  FileSet folders;
  for (const fs::path& file : files) {
    // Saving through a link writes its target, and saving by rename replaces the link.
    for (const fs::path& place : {resolved(file), resolved(file.parent_path()) / file.filename()}) {
      state_->names.emplace(place, file);
      folders.insert(place.parent_path());
    }
  }
  for (auto& [folder, watch] : state_->watches) {
    if (!folders.contains(folder)) uv_fs_event_stop(&watch);
  }
  state_->start_watches();
}

FileSet Watcher::take_saved() {
  if (state_->loop) uv_run(&*state_->loop, UV_RUN_NOWAIT);
  state_->changed.merge(state_->start_watches());  // The files of a folder that has come back count as saved.
  FileSet saved;
  std::erase_if(state_->changed, [&](const fs::path& place) {
    if (std::error_code ignored; !is_regular_file(place, ignored)) return true;
    if (is_open_for_writing(place)) return false;
    saved.insert(place);
    for (auto [link, end] = state_->names.equal_range(place); link != end; ++link) saved.insert(link->second);
    return true;
  });
  return saved;
}

const std::string& Watcher::fault() const { return state_->fault; }

}  // namespace polymote
