// Takes a scene to any step, with the same bits as playing there from the start, by snapshots and a twin scene.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "tools/platform/system.hpp"
#include "tools/scene/saved_scene.hpp"

namespace polymote {

struct SnapshotPolicy {
  double spacing = 0.02;  // the seconds of computing between two snapshots, while they fit in `memory`
  size_t memory = size_t{512} << 20U;
  std::function<double()> clock = now;
};

/// Asked between steps. Work that it interrupts goes on at the next call.
using HasTime = std::function<bool()>;

/// The scene that is shown only ever steps forwards. All other work is done by its twin, out of sight, which replaces
/// it on arriving. Every member is given the scene that is shown, and they throw Error.
class Timeline {
 public:
  /// Gets the twin, and the errors that have stopped parts of it.
  using Replace = std::function<void(std::unique_ptr<Scene> scene, const std::vector<Diagnostic>& errors)>;

  /// Call it when the scene's files or values have changed. `exact` says that it has not carried on from an earlier
  /// version, and so is as playing from the start would leave it.
  void forget(bool exact);

  void step(Scene& shown);
  /// True once the scene that is shown is at this step.
  bool seek(Scene& shown, uint64_t goal, const HasTime& has_time, const Replace& replace);
  /// Takes the snapshots that are missing up to this step, and lets no script print. False if none is left to take.
  bool fill(const Scene& shown, uint64_t goal, const HasTime& has_time);

  /// Until the next `forget`.
  void stop_filling() { can_save_ = false; }

  /// The step that the twin has reached.
  std::optional<uint64_t> progress() const { return twin_ ? std::optional(twin_->steps()) : std::nullopt; }
  std::vector<uint64_t> snapshot_steps() const;
  size_t snapshot_bytes() const;

  SnapshotPolicy policy;

 private:
  struct Entry {
    std::shared_ptr<const SavedScene> saved;
    double cost;  // of the steps since the one before, in seconds
  };

  struct Twin {
    uint64_t steps() const { return to_restore ? to_restore->steps() : scene->steps(); }
    bool is_at(uint64_t goal) const { return !to_restore && !scene->is_prewarming() && scene->steps() == goal; }

    std::unique_ptr<Scene> scene;
    std::shared_ptr<const SavedScene> to_restore;  // once it has skipped to that step
    std::vector<Diagnostic> errors;
    double cost = 0;
  };

  std::shared_ptr<const SavedScene> latest_snapshot(uint64_t goal) const;
  bool run_twin(const Scene& shown, uint64_t goal, const HasTime& has_time, bool prints);
  void aim_twin(const Scene& shown, uint64_t goal);
  void step_and_save(Scene& scene, double& cost);
  void save(const Scene& scene, double cost);
  void thin_out();
  void forget_after(uint64_t step);

  std::vector<Entry> snapshots_;  // by step
  std::optional<Twin> twin_;
  bool exact_ = true;      // of the scene that is shown
  double shown_cost_ = 0;  // of its steps since the last snapshot
  uint64_t covered_ = 0;   // no snapshot is missing up to this step
  double least_spacing_ = 0;
  bool can_save_ = true;
};

}  // namespace polymote
