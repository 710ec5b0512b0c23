// Tells which files have been saved. It watches their folders, since many editors save by renaming a new file.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "runtime/sim/reload.hpp"

namespace polymote::live {

class Watcher {
 public:
  Watcher();
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  /// In place of the earlier ones. They need not exist, and a link is followed.
  void watch(const FileSet& files);

  /// Those that have been written and closed, or renamed into place, since the last call; and likewise the other files
  /// of their folders. It never waits.
  FileSet take_saved();

  /// Why saves may be missed, or nothing.
  const std::string& fault() const { return fault_; }

 private:
  void watch_folders(FileSet& saved);
  void note(int watch, uint32_t mask, const char* name, FileSet& saved);

  int queue_;
  std::multimap<std::filesystem::path, std::filesystem::path> names_;  // from a real place to what it was asked for as
  std::map<int, std::filesystem::path> folders_;
  FileSet missing_folders_;
  std::string fault_;
};

}  // namespace polymote::live
