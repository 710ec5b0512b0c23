// The shared-state extension: tells the host when other code may have changed what a script's kernels have read.
#pragma once

#include <polymote/ext/draft/shared_state.h>

#include <atomic>
#include <cstdint>

namespace polymote::python {

/// One for each script. A script that imports no shared module costs the host no extra check of its guards.
class SharedState {
 public:
  /// What a script's imports let it do. glue/importer.py has the same numbers.
  enum Reach : uint32_t {
    shared_modules = 1,  // read and change what others can import too
    other_scripts = 2,   // change even a script that imports nothing, as through `sys.modules`
    threads = 4,         // change its state between the host's calls
  };

  void extend(uint32_t reach) { reach_ |= reach; }

  /// Call it after any of the script's code has run.
  void note_run() const;

  const pm_shared_state* table() const { return &table_; }

 private:
  uint64_t changes();

  std::atomic<uint32_t> reach_ = 0;
  uint64_t assumed_changes_ = 0;
  pm_shared_state table_{sizeof(pm_shared_state), this,
                         [](void* self) { return static_cast<SharedState*>(self)->changes(); }};
};

}  // namespace polymote::python
