// Draws a range of frames so that its first follows from its last.
#pragma once

#include <vector>

#include "tools/export/loop_plan.hpp"
#include "tools/preview/scene_renderer.hpp"

namespace polymote::exporting {

/// It draws the copies that its plan calls for. What is lasting is played twice, a period apart, and the later run
/// fades into the earlier during the middle half of the loop. Its members throw Error, and what the source throws.
class Loop {
 public:
  /// The source must outlive it.
  Loop(const RunSource& source, const FrameRange& range);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  const LoopPlan& plan() const { return plan_; }
  /// Those that it is playing.
  std::vector<const Scene*> scenes() const;

  /// Frames count from 0, and must be taken in order. It changes the renderer's scene to one of its own.
  render::Image take(uint64_t index, render::SceneRenderer& renderer);

 private:
  struct Copy {
    GatedRun run;
    int64_t start;  // its steps at the first frame; negative if it begins later
  };

  render::Image draw(uint64_t index, Copy* lasting, render::SceneRenderer& renderer);

  FrameRange range_;
  LoopPlan plan_;
  std::vector<Copy> repeating_;  // from the oldest to the youngest
  std::vector<Copy> lasting_;    // the later and the earlier, or none
  Camera camera_;
};

}  // namespace polymote::exporting
