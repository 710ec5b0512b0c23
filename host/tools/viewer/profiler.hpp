// Counts, tiers and times of each emitter, summed over the instances of its effect.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "tools/preview/draw_timer.hpp"
#include "tools/session/session.hpp"

namespace polymote::viewer {

/// Milliseconds a step, ten samples a second, from the oldest to the latest.
using History = std::array<float, 80>;

struct Timing {
  /// `total` is the seconds spent so far.
  void add_sample(double total, uint64_t steps);

  History milliseconds{};
  double sampled_total = 0;
};

struct EmitterProfile {
  std::string_view language;  // empty without a script
  size_t instances = 0;
  pm_emitter_status totals{};                  // without `info`
  std::vector<CallbackStatus> callbacks;       // as of the last step
  std::map<std::string_view, Timing> timings;  // by callback
};

/// Histories go on through reloads and swaps, so that their effect can be seen.
class Profiler {
 public:
  /// After a frame's steps, which took these seconds; and without any, whenever the scene has been replaced.
  void update(const Scene& scene, uint64_t steps = 0, double seconds = 0);
  /// After a seek, whose steps and times are left out of the histories.
  void update_after_jump(const Scene& scene);

  EmitterProfile& of(const ScriptOwner& emitter) { return emitters_[emitter]; }
  uint64_t alive() const { return alive_; }
  /// Of whole steps, with behaviours and the host's own work.
  const History& step_milliseconds() const { return step_timing_.milliseconds; }
  /// The scene has not stepped since it was replaced, so the tiers are those of the one before.
  bool is_stale() const { return stale_; }

  render::DrawTime draw_time;

 private:
  void count(const Scene& scene, bool with_tiers);
  void add(const Scene& scene, const SceneInstance& instance, bool with_tiers);

  std::map<ScriptOwner, EmitterProfile> emitters_;
  uint64_t alive_ = 0;
  bool stale_ = true;
  Timing step_timing_;
  double seconds_ = 0;  // of all steps
  double sampled_at_ = 0;
  uint64_t steps_ = 0;  // since then
};

}  // namespace polymote::viewer
