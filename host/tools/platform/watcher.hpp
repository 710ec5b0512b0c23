// Tells which files have been saved. It watches their folders, since many editors save by renaming a new file.
#pragma once

#include <memory>
#include <string>

#include "common/files/file_system.hpp"

namespace polymote {

class Watcher {
 public:
  Watcher();
  ~Watcher();

  /// Replaces the files to watch. They need not exist, and links are followed.
  void watch(const FileSet& files);

  /// The files in their folders that have been written and closed, or renamed into place, since the last call. It never
  /// waits.
  FileSet take_saved();

  /// Why saves may be missed, or nothing.
  const std::string& fault() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace polymote
