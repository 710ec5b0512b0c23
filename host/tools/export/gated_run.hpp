// A playing scene whose emitters give births only in chosen steps.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "tools/scene/scene.hpp"

namespace polymote::exporting {

/// Makes as many runs of one scene as are wanted, which all play alike.
struct RunSource {
  const SceneDescription& description;
  std::function<std::unique_ptr<Scene>(bool prewarm)> open;
  std::function<void(Scene&)> step;  // throws if the step fails
};

/// Emitters are numbered through all the scene's instances. Its members throw what the source's do.
class GatedRun {
 public:
  /// Whether this emitter may have births in this step, other than the children of particles.
  using Gate = std::function<bool(size_t emitter, uint64_t step)>;

  /// Without a gate it is a plain run. With one it has no prewarm, whose births could not be held.
  GatedRun(const RunSource& source, Gate gate);

  void step();
  /// It does nothing if it has already taken so many.
  void play_to(int64_t steps);

  const Scene& scene() const { return *scene_; }
  uint64_t steps() const { return scene_->steps(); }
  size_t emitter_count() const { return held_.size(); }
  std::vector<pm_emitter_status> emitters() const;
  /// Whether it has no particle and no trail.
  bool is_empty() const;

 private:
  const RunSource* source_;
  Gate gate_;
  std::unique_ptr<Scene> scene_;
  std::vector<bool> held_;
};

}  // namespace polymote::exporting
