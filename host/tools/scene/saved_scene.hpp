// Snapshots of a scene's instances at one step, with what the scene has counted up to then.
#pragma once

#include <vector>

#include "tools/scene/scene.hpp"

namespace polymote {

/// It holds no behaviour, body or key, since a script state cannot be copied. Those do not depend on the effects, so
/// Scene::skip_step brings them to the same step at little cost.
class SavedScene {
 public:
  /// Throws Error if an emitter keeps a script state or is on the GPU.
  explicit SavedScene(const Scene& scene);

  /// Into the scene that was saved or a twin of it, which has taken or skipped as many steps. Throws Error.
  void restore(Scene& scene) const;

  uint64_t steps() const { return steps_; }
  size_t bytes() const { return bytes_; }

 private:
  struct Snapshots {
    explicit Snapshots(pm_host* owner) : host(owner) {}
    Snapshots(const Snapshots&) = delete;
    Snapshots& operator=(const Snapshots&) = delete;
    ~Snapshots();

    pm_host* host;
    std::vector<pm_snapshot_id> ids;
  };

  Snapshots snapshots_;
  EventCounts event_counts_;
  std::map<std::string, EventValues> event_values_;
  std::vector<std::vector<SceneEvent>> events_;  // of each instance; their names are the keys of `event_counts_`
  uint64_t steps_;
  size_t bytes_ = 0;
};

}  // namespace polymote
