// Counts, tiers and times of each emitter, summed over the instances of its effect.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "tools/session/session.hpp"

namespace polymote::viewer {

/// Milliseconds a step, ten samples a second, from the oldest to the latest.
using History = std::array<float, 80>;

struct Reading {
  std::string language;  // empty without a script
  size_t instances = 0;
  uint64_t live = 0;
  uint64_t dropped = 0;
  uint64_t lost = 0;
  bool failed = false;
  std::vector<CallbackStatus> callbacks;  // as of the last step
  std::array<History, hook_names.size()> milliseconds{};

  const History& history_of(const CallbackStatus& callback) const;
};

/// Histories go on through reloads and swaps, so that their effect can be seen.
class Meter {
 public:
  /// Whenever the scene has been replaced.
  void follow(const Scene& scene);

  /// Around a frame's steps.
  void start();
  void stop();

  const Reading& of(const live::Owner& emitter) const { return emitters_.at(emitter).reading; }
  uint64_t live() const { return live_; }
  /// Of whole steps, with behaviours and the host's own work.
  const History& step_milliseconds() const { return step_milliseconds_; }
  /// The scene has not stepped since it was replaced, so the tiers are those of the one before.
  bool is_stale() const { return stale_; }

 private:
  struct Tally {
    Reading reading;
    std::vector<Instance*> instances;
    size_t index = 0;
    std::array<double, hook_names.size()> seconds{};  // since the last sample
  };

  void add_totals(double sign);
  void count();
  void read_tiers();
  void sample();

  const Scene* scene_ = nullptr;
  std::map<live::Owner, Tally> emitters_;
  uint64_t live_ = 0;
  History step_milliseconds_{};
  bool stale_ = true;

  double started_at_ = 0;
  uint64_t started_at_step_ = 0;
  double sampled_at_ = 0;
  double seconds_ = 0;  // since the last sample
  uint64_t steps_ = 0;
};

}  // namespace polymote::viewer
