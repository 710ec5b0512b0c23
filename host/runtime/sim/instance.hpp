// A playing effect: its emitters, its params and its clock.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/maths/obstacles.hpp"
#include "common/maths/pose.hpp"
#include "common/tier.hpp"
#include "runtime/script/environment.hpp"
#include "runtime/sim/effect.hpp"
#include "runtime/sim/events/event_log.hpp"
#include "runtime/sim/particle_buffer.hpp"

namespace polymote {

class Emitter;
class GpuParticles;
class Trails;

/// How much to read back from an emitter on the GPU. An emitter on the CPU ignores it.
enum class Readback : uint8_t {
  none,       // the latest counts to arrive, which may be some steps old, and no particles. It never waits
  counts,     // waits for the present counts
  particles,  // reads the particles back too
};

/// An emitter of an instance as it is now. It is valid until the next step.
struct EmitterState {
  const EmitterDescription& description;
  const ParticleBuffer& particles;
  const GpuParticles* gpu = nullptr;  // the particles' buffers, on the gpu tier
  std::string_view language;          // empty without a script
  size_t alive = 0;
  uint64_t born = 0;     // not counting the dropped
  uint64_t dropped = 0;  // births that found the emitter full
  uint64_t lost = 0;     // particles whose position stopped being finite
  const Trails* trails = nullptr;

  /// The coordinate frame of the particles and their trails, at the start and the end of the last step. It is the
  /// identity unless the emitter's space is local.
  Pose previous_frame;
  Pose frame;

  bool failed = false;
  /// The time spent so far in each callback and its built-in kernels; see InstanceOptions::timed.
  std::array<double, hook_names.size()> seconds{};
};

/// What a hot reload carries on from. The old instance is not changed, so it can play on if the new one fails to load.
/// The two share the scripts that have not changed, so only one of them may be stepped from then on.
template <class Source>
struct ReloadSource {
  const Source& from;
  const FileSet& changed;  // the files that have changed since `from` was loaded
};

struct InstanceOptions {
  Pose pose;
  /// Saves `interpolated_fields` at the start of each step, for interpolation between steps.
  bool interpolate = false;
  /// External colliders for the emitters in world space. They must outlive the instance.
  const Obstacles* obstacles = nullptr;
  /// If false, the instance starts stopped, and has no prewarm.
  bool playing = true;
  /// Measures EmitterState::seconds.
  bool timed = false;
  /// A value for each of the effect's params, or empty for the values in its file. A reload ignores them.
  std::span<const double> params;
  /// A level of detail (LOD): it multiplies each emitter's rates and capacity, whether the file or the script sets
  /// them. Scripts do not see it.
  double density = 1;
};

/// A playing copy of an effect, with script state and params of its own. The effect must outlive it.
class Instance {
 public:
  /// Loads the scripts and runs `setup` and the prewarm. Throws Error. The prewarm reports its errors as `step` does.
  Instance(Effect& effect, uint64_t seed, const InstanceOptions& options = {});
  /// Hot reload: takes over the old instance's clock, pose and seed, and the particles of emitters with the same names.
  /// A changed script is loaded anew, and only the settings that its `setup` now sets differently take effect.
  Instance(Effect& effect, const ReloadSource<Instance>& source, const InstanceOptions& options);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// Runs one fixed step. An error goes to the runtime's `report`, stops that emitter for good, and makes this and
  /// every later step return false.
  bool step();
  /// Waits for the GPU, whose errors may otherwise take some steps to arrive. They are reported as in `step`.
  bool wait_for_gpu();
  /// Whether an error has stopped any emitter.
  bool failed() const;

  /// Steps and seconds since the first frame, which follows the prewarm.
  uint64_t steps() const { return steps_ - prewarm_steps_; }
  double played() const { return static_cast<double>(steps()) / description().steps_per_second; }
  /// The clock of birth times and of scripts, which starts with the prewarm.
  double time() const { return static_cast<double>(steps_) / description().steps_per_second; }

  /// Whether no particle, trail, scheduled birth or queued event remains. A failed emitter's particles do not count,
  /// since they will never move again.
  bool finished() const;

  /// The instance moves to this pose during the next step. The pose must be finite.
  void move_to(const Pose& pose) { next_pose_ = pose; }
  /// Moves at once, so that no particles spawn on the way or inherit a velocity.
  void teleport(const Pose& pose) { pose_ = next_pose_ = pose; }

  /// Ends scheduled births from the next step on. Live particles play on, and so do their children.
  void stop();
  /// Starts the schedule of births afresh from the next step on, bursts and `duration` included.
  void play();
  /// Adds births at the start of the next step, stopped or not. `count` is at most `max_rate`.
  void burst(size_t emitter, uint64_t count);

  /// Removes the particles, their trails and their queued events, without `on_death`. Scheduled births go on.
  void clear();

  /// Compiles every kernel that a step could need while the scripts' state keeps its shape. Throws Error, as
  /// `callbacks` does.
  void compile_ahead();

  /// The events of the last step, in order.
  std::span<const Event> events() const { return log_.events(); }

  std::span<const double> params() const { return params_; }
  /// Changes a param, by its index in the description, from the next step on.
  void set_param(size_t index, double value) { params_.at(index) = value; }

  const EffectDescription& description() const { return effect_.description(); }
  size_t emitter_count() const { return emitters_.size(); }
  /// Throws Error, unless `detail` is `none`.
  EmitterState emitter(size_t index, Readback detail = Readback::particles) const;

  /// The callbacks that the emitter's script defines. Compiles those that have not run yet; throws Error if that
  /// fails on a tier that was asked for by name.
  std::vector<CallbackStatus> callbacks(size_t emitter);

  /// The emitter's compiled callbacks, as text.
  std::string dump_ir(size_t emitter);
  /// The emitter's compute shaders; empty unless it is on the GPU.
  std::string dump_glsl(size_t emitter);

 private:
  template <class Work>
  void for_each_emitter(Work work);
  void dispatch_events();

  Effect& effect_;
  std::vector<double> params_;
  EventLog log_;
  std::vector<std::unique_ptr<Emitter>> emitters_;
  uint64_t seed_;
  bool stopped_ = false;
  uint64_t steps_ = 0;
  uint64_t prewarm_steps_ = 0;
  Pose pose_;
  Pose next_pose_;
};

}  // namespace polymote
