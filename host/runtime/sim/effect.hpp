// A loaded effect, and the instances that play it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/maths/obstacles.hpp"
#include "common/maths/pose.hpp"
#include "runtime/asset/description.hpp"
#include "runtime/script/environment.hpp"
#include "runtime/script/runtime.hpp"
#include "runtime/sim/particle_buffer.hpp"
#include "runtime/sim/reload.hpp"

namespace polymote {

class Emitter;
class CompiledEmitter;
class EventLog;
class GpuParticles;
class Trails;

/// What all instances share: the description, each emitter's plugin and environment, and their compiled callbacks.
class Effect {
 public:
  /// Throws Error if a script has no plugin, or the tier cannot run here. A `tier` other than `automatic` wins over
  /// each emitter's own. `files` are those that the description was read from, or null to read afresh.
  Effect(Runtime& runtime, EffectDescription description, Tier tier, std::shared_ptr<FileSystem> files = nullptr);
  Effect(const Effect&) = delete;
  Effect& operator=(const Effect&) = delete;
  ~Effect();

  const EffectDescription& description() const { return description_; }
  /// False while it has emitters on a GPU whose context is not current.
  bool is_reachable() const;

 private:
  friend class Instance;

  EffectDescription description_;
  std::vector<std::unique_ptr<CompiledEmitter>> emitters_;
};

/// How much to find out about an emitter on the GPU. One on the CPU always tells all.
enum class Readback : uint8_t {
  none,       // the counts that the GPU last posted, which may be some steps old, and no particles. It never waits
  counts,     // waits for the present counts
  particles,  // reads the particles back too
};

/// An emitter of an instance as it is now. It is valid until the next step.
struct EmitterState {
  const EmitterDescription& description;
  const ParticleBuffer& particles;
  const GpuParticles* gpu = nullptr;  // where they are, on that tier
  std::string_view language;          // empty without a script
  size_t alive = 0;
  uint64_t born = 0;     // not counting the dropped
  uint64_t dropped = 0;  // births that found the emitter full
  uint64_t lost = 0;     // particles whose position stopped being finite
  const Trails* trails = nullptr;

  /// The frame that the particles and their trails are in, at the start and the end of the last step: the world's
  /// own, unless the emitter's space is local.
  Pose previous_frame;
  Pose frame;

  bool failed = false;
  /// Spent so far in each callback and the host's stages that go with it; see InstanceOptions::timed.
  std::array<double, hook_names.size()> seconds{};
};

/// What a script sent with `fx.event`.
struct Event {
  std::string_view name;  // it lives as long as the instance
  size_t emitter = 0;
  Vector position{};  // in the world
};

struct InstanceOptions {
  Pose pose;
  /// Keeps `interpolated_fields` from the start of each step, so that frames can be drawn between steps.
  bool interpolate = false;
  /// They stop the particles of emitters in world space, and outlive the instance.
  const Obstacles* obstacles = nullptr;
  /// False starts it as after `stop`, and without its prewarm.
  bool playing = true;
  /// Keeps EmitterState::seconds.
  bool timed = false;
  /// One for each of the effect's, or none for the values in its file. A successor ignores them.
  std::span<const double> params;
  /// Multiplies each emitter's rates and capacity, whether the file or the script sets them. Scripts do not see it.
  double density = 1;
};

/// One playing of an effect, with script state and params of its own. The effect outlives it.
class Instance {
 public:
  /// Loads the scripts and runs `setup` and the prewarm. Throws Error; one in the prewarm goes as for `step`.
  Instance(Effect& effect, uint64_t seed, const InstanceOptions& options = {});
  /// Carries on with the other's clock, pose, seed and, emitter by emitter of the same name, its particles. A script
  /// that has changed is loaded anew, and of what its `setup` sets only that takes effect which differs from before.
  Instance(Effect& effect, const ReloadSource<Instance>& source, const InstanceOptions& options);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// Runs one fixed step. An error goes to the runtime's `report`, stops that emitter for good, and makes this and
  /// every later step return false.
  bool step();
  /// Waits for the GPU, whose errors may otherwise take some steps to arrive. They go as for `step`.
  bool wait_for_gpu();
  /// Whether an error has stopped any emitter.
  bool failed() const;

  /// Steps and seconds since the first frame, which follows the prewarm.
  uint64_t steps() const { return steps_ - prewarm_steps_; }
  double played() const { return static_cast<double>(steps()) / description().steps_per_second; }
  /// The clock of birth times and of scripts, which starts with the prewarm.
  double time() const { return static_cast<double>(steps_) / description().steps_per_second; }

  /// Whether no particle, trail, scheduled birth or request remains.
  bool finished() const;
  /// The same, not counting the particles of failed emitters, which will never move again.
  bool spent() const;

  /// The effect goes there smoothly during the next step. The pose must be finite.
  void move_to(const Pose& pose) { next_pose_ = pose; }
  /// It is there at once, and so leaves no particles on the way and gives them no velocity.
  void teleport(const Pose& pose) { pose_ = next_pose_ = pose; }

  /// Ends scheduled births from the next step on. Live particles play on, and so do their children.
  void stop();
  /// Starts the schedule of births afresh from the next step on, bursts and `duration` included.
  void play();
  /// Adds births at the start of the next step, stopped or not. `count` is at most `max_rate`.
  void burst(size_t emitter, uint64_t count);

  /// Removes the particles, their trails and their requests, without `on_death`. Scheduled births go on.
  void clear();

  /// Compiles now all that steps could need while the scripts' state has its present shape. Throws Error, as
  /// `callbacks` does.
  void compile_ahead();

  /// Those of the last step, in order.
  std::span<const Event> events() const;

  std::span<const double> params() const { return params_; }
  /// Changes a param, by its index in the description, from the next step on.
  void set_param(size_t index, double value) { params_.at(index) = value; }

  const EffectDescription& description() const { return effect_.description(); }
  size_t emitter_count() const { return emitters_.size(); }
  /// Only a glance cannot throw Error.
  EmitterState emitter(size_t index, Readback detail = Readback::particles) const;

  /// The callbacks that the emitter's script defines. Compiles those that have not run yet; throws Error if that
  /// fails on a tier that was asked for by name.
  std::vector<CallbackStatus> callbacks(size_t emitter);

  /// The emitter's compiled callbacks, as text.
  std::string dump_ir(size_t emitter);
  /// Its compute shaders; nothing unless it is on the GPU.
  std::string dump_glsl(size_t emitter);

 private:
  template <class Work>
  void for_each_emitter(Work work);
  void dispatch_events();

  Effect& effect_;
  std::vector<double> params_;
  std::unique_ptr<EventLog> events_;
  std::vector<std::unique_ptr<Emitter>> emitters_;
  uint64_t seed_;
  bool stopped_ = false;
  uint64_t steps_ = 0;
  uint64_t prewarm_steps_ = 0;
  Pose pose_;
  Pose next_pose_;
};

}  // namespace polymote
