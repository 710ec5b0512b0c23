// Plays one version of a subject, and changes its tier or precision on the way.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "tools/bench/settings.hpp"
#include "tools/bench/subject.hpp"
#include "tools/preview/headless.hpp"

namespace polymote::bench {

/// Seconds by the wall clock, from no particular time.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct Mode {
  Tier tier = Tier::automatic;
  Precision precision = Precision::exact;
  bool timed = false;  // as in InstanceOptions

  bool operator==(const Mode&) const = default;
};

/// An emitter's `init` and `update`, which decide the tier of a row.
std::vector<CallbackStatus> timed_callbacks(Instance& instance, size_t emitter);

/// It may end the process, so it is for a Remote. All that can fail throws Error.
class Player {
 public:
  /// Opens only the plugins that the version needs.
  Player(const Version& version, const Settings& settings);

  /// From the beginning.
  void start(Size size, Mode mode);
  /// The particles and the scripts' state carry on.
  void change_to(Mode mode);
  void compile_ahead();
  /// On a named CPU tier, a callback that does not compile is interpreted. This throws if one is now.
  void require_compiled() const;
  /// It waits for the GPU.
  void step();

  const Scene& scene() const { return *scene_; }
  uint64_t particles() const;
  uint64_t behaviours() const;
  /// Empty unless an emitter has been on it.
  std::string gpu_name() const;

 private:
  RuntimeOptions runtime_options();
  SceneOptions scene_options() const;
  void rethrow() const;

  const Version& version_;
  const Settings& settings_;
  std::optional<Diagnostic> error_;  // the first
  render::LazyContext context_;
  Runtime runtime_;
  Size size_;
  Mode mode_;
  std::unique_ptr<Scene> scene_;
};

}  // namespace polymote::bench
