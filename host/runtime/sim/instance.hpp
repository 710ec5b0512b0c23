// A playing effect: its emitters, its params and its clock.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/tier.hpp"
#include "runtime/core/fixed_array.hpp"
#include "runtime/platform/processor.hpp"
#include "runtime/sim/effect.hpp"
#include "runtime/sim/emitter_state.hpp"
#include "runtime/sim/instance_state.hpp"
#include "runtime/sim/rows/bounds.hpp"

namespace polymote {

class CompiledEmitter;
class Emitter;
class Launcher;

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
  /// A reload ignores these too. See the setters of Instance.
  double density = 1;
  double scale = 1;
  bool mirror = false;
  /// Leaves the steps of the prewarm to the caller; see Instance::prewarm_left.
  bool defer_prewarm = false;
  /// Random numbers are drawn as if this many steps had gone before.
  uint64_t first_random_step = 0;
  /// In place of the effect's.
  GivenData data = nullptr;
};

/// A playing copy of an effect, with script state and params of its own. The effect must outlive it.
class Instance {
 public:
  /// Loads the scripts and runs `setup` and the prewarm. Throws Error. The prewarm reports its errors as `step` does.
  Instance(Effect& effect, uint64_t seed, const InstanceOptions& options = {});
  /// Hot reload: takes over the old instance's clock, pose and seed, and the particles of emitters with the same names.
  /// A changed script is loaded anew, and only the settings that its `setup` now sets differently take effect.
  Instance(Effect& effect, const ReloadSource<Instance>& source, const InstanceOptions& options);
  /// For a snapshot. Throws Error if an emitter keeps a script state or is on the GPU.
  Instance(const Instance& original);
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// Runs one fixed step; Stepper does the same for many instances. An error goes to the runtime's `report`, stops that
  /// emitter for good, and makes this and every later step return false.
  bool step();
  /// Waits for the GPU, whose errors may otherwise take some steps to arrive. They are reported as in `step`.
  bool wait_for_gpu();
  /// Whether an error has stopped any emitter.
  bool failed() const { return state_.failed; }

  /// Steps and seconds since the first frame, which follows the prewarm.
  uint64_t steps() const { return steps_ + prewarm_left() - prewarm_steps_; }
  double played() const { return static_cast<double>(steps()) / description().steps_per_second; }
  /// The clock of birth times and of scripts, which starts with the prewarm.
  double time() const { return static_cast<double>(steps_) / description().steps_per_second; }
  /// The steps of a deferred prewarm that have not run yet. They send no events.
  uint64_t prewarm_left() const { return prewarm_steps_ > steps_ ? prewarm_steps_ - steps_ : 0; }

  /// Whether no particle, trail, scheduled birth or queued event remains. A failed emitter's particles do not count,
  /// since they will never move again.
  bool finished() const { return summary().finished; }
  /// The particles of all its emitters, or of one. It never waits for the GPU.
  size_t alive() const { return summary().alive; }
  size_t alive(size_t emitter) const;

  /// In the world, over the whole of the last step. Local emitters are placed by the effect's pose `shown`, if that is
  /// given. Once it has been asked, the next few steps find the box while the particles are in the cache. It reads
  /// particles back from the GPU, and so can throw Error.
  BoundingBox bounds(const Pose* shown = nullptr) const;

  /// From the effect's frame to the world, at the end of the last step.
  Similarity placement() const { return state_.to_world.frame_to_outer(pose_); }
  /// The instance moves to this pose during the next step. The pose must be finite.
  void move_to(const Pose& pose) { next_pose_ = in_effect_units(pose); }
  /// Moves at once, so that no particles spawn on the way or inherit a velocity.
  void teleport(const Pose& pose) { pose_ = next_pose_ = in_effect_units(pose); }
  /// Whether its scripts see positions of the type that they would if it started where it is now.
  bool suits_its_place() const;
  /// Adds this to every position in the world, as when a game moves the world's origin.
  void shift_origin(const Vector& travel);

  /// Shows the whole effect, live particles included, at this size about its origin, and with its X axis reflected or
  /// not. The scale must be finite and above 0. Scripts do not see either.
  void set_scale(double scale, bool mirror);
  /// Multiplies each emitter's rates, bursts and capacity, whether the file or the script sets them. Scripts do not see
  /// it.
  void set_density(double density);
  /// Births of the next step beyond this many are dropped.
  void set_birth_allowance(uint64_t births) { state_.births_allowed = births; }

  /// See pm_tool_hold_births.
  void hold_births(size_t emitter, bool held);

  /// Ends scheduled births from the next step on, which starts with `on_stop`. Live particles play on, and so do their
  /// children.
  void stop();
  /// Stops it for good, as a later play takes its place: what `tick` and `on_stop` send from now on is ignored.
  void retire();
  /// Before its first step: its rates go on from the phase of the earlier one's, and it leaves out a deferred prewarm.
  void take_over_streams(const Instance& earlier);
  /// Adds births at the start of the next step, stopped or not. `count` is at most `max_rate`.
  void burst(size_t emitter, uint64_t count);

  /// Removes the particles, their trails and their queued events, without `on_death`. Scheduled births go on.
  void clear();

  /// Removes this many particles without `on_death`, the newborn first, and gives how many. Those on the GPU stay.
  size_t drop_particles(size_t count);

  // For sleeping. The first two read particles back from the GPU, and so can throw Error.
  /// For how many steps a step's births can still be seen, as far as the file and the live particles show.
  uint64_t sleep_horizon() const;
  /// As `bounds`. While the instance is younger than its horizon, it adds where the particles are going. With no
  /// particles, it is the box of the emitters.
  BoundingBox expected_bounds(uint64_t horizon, const Pose& shown) const;
  /// Passes over steps that nobody will see, since at least `horizon` more will be run first. Their births are dropped,
  /// and so are the particles that will not last that long. `tick` runs in each of them. False if it has had to run
  /// them in full, and then the horizon may have grown.
  bool skip(uint64_t steps, uint64_t horizon);
  /// Whether a script has a `tick`, or an `on_stop` that is due.
  bool has_tick() const;

  /// Compiles every kernel that a step could need while the scripts' state keeps its shape. Throws Error, as
  /// `callbacks` does.
  void compile_ahead();

  /// The events of the last step, in order.
  std::span<const Event> events() const { return has_events_ ? state_.log.events() : std::span<const Event>(); }

  std::span<const double> params() const { return state_.params; }
  /// Changes a param, by its index in the description, from the next step on.
  void set_param(size_t index, double value) {
    state_.params.at(index) = value;
    if (!state_.given_params.empty()) state_.given_params[index] = value;
  }
  std::span<const double> given_params() const { return state_.given(); }
  const GivenData& given_data() const { return state_.data.own; }
  void give_data(GivenData given) { state_.data.own = std::move(given); }

  const EffectDescription& description() const { return effect_.description(); }
  size_t emitter_count() const { return emitters_.size(); }
  /// Throws Error, unless `detail` is `none`.
  EmitterState emitter(size_t index, Readback detail = Readback::particles) const;
  EmitterRows rows(size_t index) const;
  /// Starts to fetch what `rows` reads.
  void prefetch_rows() const;
  /// Starts to fetch what a game reads after a step: the count, the events and the bounds.
  void prefetch_readings() const { prefetch_up_to(&steps_); }

  /// The callbacks that the emitter's script defines. Compiles those that have not run yet; throws Error if that
  /// fails on a tier that was asked for by name.
  std::vector<CallbackStatus> callbacks(size_t emitter);

  /// The emitter's compiled callbacks, as text.
  std::string dump_ir(size_t emitter);
  /// The emitter's compute shaders; empty unless it is on the GPU.
  std::string dump_glsl(size_t emitter);

 private:
  friend class Batch;
  friend class Stepper;

  struct Summary {
    size_t alive = 0;
    bool finished = false;
  };

  struct Empty {};

  /// With no params and no emitters yet.
  Instance(Effect& effect, uint64_t seed, const InstanceOptions& options, Empty tag);
  Pose in_effect_units(const Pose& pose) const { return scaled_ ? state_.to_world.frame_to_inner(pose) : pose; }
  CompiledEmitter& version_for_here(size_t emitter) const;
  void add_emitter(size_t index, const ReloadSource<Emitter>* source);
  void shift_in_effect_units(const Vector& travel);
  /// What a reload and a copy both take: the pose, the settings and the names of events.
  void take_place_of(const Instance& earlier);
  template <class Change>
  void change_spawners(Change change);
  Emitter& emitter_at(size_t index) const;

  void prefetch_up_to(const void* member) const {
    prefetch_bytes_to_own(this, static_cast<const char*>(member) - reinterpret_cast<const char*>(this));
  }

  // For Batch.
  void prefetch_for_step() const { prefetch_up_to(&state_.held); }
  void begin_step();
  void dispatch_events();
  void end_step(Launcher& launcher);
  void report_held();

  const Summary& summary() const { return summary_known_ ? summary_ : summarise(); }
  const Summary& summarise() const;
  void measure() const;
  void forget_readings() { summary_known_ = boxes_known_ = false; }

  // What a step has found out, until something changes.
  mutable Summary summary_;
  mutable bool summary_known_ = false;
  mutable bool boxes_known_ = false;
  mutable uint8_t steps_to_measure_ = 0;
  bool has_local_ = false;
  bool has_data_ = false;
  bool collides_with_data_ = false;
  bool on_gpu_ = false;
  bool scaled_ = false;  // or mirrored
  bool stopped_ = false;
  bool has_events_ = false;  // so that asking for none need not touch the log
  Effect& effect_;
  FixedArray<Emitter> emitters_;
  mutable BoundingBox box_;  // of the emitters in world space, in the world

  uint64_t steps_ = 0;
  uint64_t prewarm_steps_ = 0;
  Pose pose_;  // these two are in the effect's units
  Pose next_pose_;
  InstanceState state_;
  uint64_t seed_;
};

}  // namespace polymote
