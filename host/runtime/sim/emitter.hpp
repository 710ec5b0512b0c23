// One emitter of a playing instance: its script, its spawner, its transform and its simulator.
#pragma once

#include <memory>
#include <memory_resource>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/platform/processor.hpp"
#include "runtime/sim/cpu/cpu_simulator.hpp"
#include "runtime/sim/instance.hpp"

namespace polymote {

/// Its members throw Error. A phase returns false if it needs the calling thread, which must then make the same call.
class alignas(BlockPool::alignment) Emitter {
 public:
  /// Loads the script and runs `setup`, unless it can share the reload source's script.
  Emitter(CompiledEmitter& compiled, InstanceState& instance, uint64_t seed, double time,
          const ReloadSource<Emitter>* source);
  /// For a copy of the original's instance.
  Emitter(const Emitter& original, InstanceState& instance, uint64_t seed);
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;

  /// Whether this step can pass it over, unless it gets children.
  bool is_idle(const TimeStep& step) const { return !ticks_ && !shifted_ && !spawner_is_due(step) && holds_nothing(); }
  bool holds_nothing() const { return !gpu_ && cpu_->idle(); }

  // The phases, in order.
  /// Whether it has a `tick`, or anything else to do before its particles move.
  bool ticks() const { return ticks_; }
  /// Call it when the instance has been stopped.
  void note_stop() { ticks_ |= stop_is_due(); }
  bool stop_is_due() const { return awaits_stop_ && context_.instance.stopped; }
  /// Runs `on_stop`, if it is due.
  bool run_on_stop(std::vector<compiler::Bits>& scratch, bool on_calling_thread);
  /// Gives the lane to run, if the script is a state block with a `tick`.
  std::optional<StateProgram::Lane> begin_tick();
  /// Interprets `tick` unless that lane `has_run` without a bail, and takes up the rates that it has set.
  bool finish_tick(bool has_run, bool on_calling_thread);
  /// For an emitter with `neighbours`, whose `of` names the source.
  void capture_neighbours(const Emitter& source, Launcher& launcher) {
    if (!holds_nothing() || spawner_is_due(context_.frame.step()))
      cpu_->capture_neighbours(*source.cpu_, source.failed_, launcher);
  }
  bool advance(Launcher& launcher);
  bool spawn(Launcher& launcher) {
    return (!spawner_is_due(context_.frame.step()) && !simulator().is_spawning()) || spawn_due(launcher);
  }
  bool run_on_death(Launcher& launcher) { return gpu_ || cpu_->run_on_death(launcher); }
  void queue_spawn(const SpawnEvent& spawn_event) {
    const QueuedEvent& queued = *spawn_event.queued;
    if (births_held_ && queued.caller == QueuedEvent::from_emitter) return simulator().drop_births(queued.count);
    spawn_events_.push_back(spawn_event);
  }
  bool spawn_children(Launcher& launcher);
  void end_step(Launcher& launcher) { simulator().end_step(launcher); }

  /// Does `work`, which gives whether it has finished, unless the emitter has failed. An exception fails the emitter,
  /// and waits in InstanceState::held.
  template <class Work>
  bool attempt(Work work) {
    try {
      return failed_ || work();
    } catch (...) {
      fail_with_current_exception();
      return true;
    }
  }
  bool failed() const { return failed_; }

  /// Warns, once for the effect, that its script has asked that emitter for less than one birth.
  void warn_of_fraction(size_t target);

  void hold_births(bool held) { births_held_ = held; }
  /// Drops the births of the step that has just run.
  void skip_births();
  /// Call it when every place in the effect's units has had this added.
  void shift(const Vector& travel);
  void clear();

  // In step/sleep.cpp; see Instance::skip and Instance::drop_particles. Times are in seconds.
  /// Whether the steps before `until` matter beyond the horizon: they show how long its particles live, or have a
  /// finite number of births that outlive it, or its script may end the last of those.
  bool needs_steps(double horizon, double until) const;
  void drop_expired(double time, double horizon);
  /// Removes rows from the end, up to the first that was born earlier. Gives how many.
  size_t drop_last(size_t most, double born_since);
  /// Removes rows of any age. Gives how many.
  size_t drop_any(size_t most);
  void tick_alone();

  ParticleSimulator& simulator() { return gpu_ ? *gpu_ : *cpu_; }
  const ParticleSimulator& simulator() const { return gpu_ ? std::as_const(*gpu_) : *cpu_; }
  /// Call `note_schedule` after changing it.
  Spawner& spawner() { return spawner_; }
  const Spawner& spawner() const { return spawner_; }
  void note_schedule() { next_birth_ = spawner_.next(); }
  EmitterContext& context() { return context_; }
  const EmitterContext& context() const { return context_; }

  bool finished(double time) const;
  size_t alive() const { return gpu_ ? gpu_->contents(Readback::none).alive : cpu_->particles().size(); }
  /// In the frame of its rows.
  BoundingBox measure() const;
  /// Where the instance keeps that, for an emitter in local space.
  BoundingBox& local_box() const { return local_box_; }

  EmitterState state(Readback detail) const;
  EmitterRows rows(const Similarity& to_world) const {
    if (gpu_) return {};
    const bool own_frame = context_.frame.local() || context_.frame.has_origin();
    return {&cpu_->particles(), cpu_->trails(), own_frame ? nullptr : &to_world};
  }
  /// These start to fetch what `is_idle` reads, what `rows` reads, what a step reads, and the particles.
  [[gnu::always_inline]] void prefetch_head() const { prefetch_bytes(this, 2 * cache_line); }
  [[gnu::always_inline]] void prefetch_rows() const {
    prefetch_head();
    prefetch_bytes(&context_.frame, 24);  // up to `has_origin`
  }
  [[gnu::always_inline]] void prefetch_for_step() const {
    prefetch_bytes(this, reinterpret_cast<const char*>(&context_.queue) - reinterpret_cast<const char*>(this));
  }
  [[gnu::always_inline]] void prefetch_particles() const {
    if (!gpu_) cpu_->particles().prefetch();
  }
  std::vector<CallbackStatus> callbacks();
  std::string dump_ir();

 private:
  bool spawner_is_due(const TimeStep& step) const { return next_birth_ < step.end; }
  void load_script();
  void lint_moves();
  /// Sets the fields of the record that follow params.
  void follow_params();
  void prepare_record();
  StateProgram::Lane lane(RngStream stream);
  void interpret(Hook hook, RngStream stream);
  void make_simulator(bool all_fields);
  bool spawn_due(Launcher& launcher);
  /// Moves the origin, if it does not suit particles near this point.
  void follow(const Vector& point);
  void fail_with_current_exception();

  // In reload.cpp.
  bool can_share_script(const EmitterContext& later, const FileSet& changed) const;
  void share_script(const Emitter& earlier);
  /// Takes from `source` the fields of `record` that followed params in the earlier emitter.
  static void release_bindings(const Emitter& earlier, EmitterRecord& record, EmitterRecord source);
  bool needs_all_fields_for(const Emitter& earlier) const;
  /// The particles, the queued calls and the origin.
  void take_contents_of(const Emitter& earlier);

  // The first members are all that a step reads of an idle emitter.
  double next_birth_ = 0;
  bool ticks_ = false;
  bool failed_ = false;
  bool follows_params_ = false;  // in its record
  bool shifted_ = false;         // since the last step
  bool has_own_births_ = false;  // and not only children
  bool awaits_stop_ = false;     // its script has an `on_stop` that has not run
  bool births_held_ = false;
  std::unique_ptr<ParticleSimulator> gpu_;
  std::optional<CpuSimulator> cpu_;  // these two are made after `setup`, which may change what they need

  Spawner spawner_;
  EmitterContext context_;
  std::pmr::vector<SpawnEvent> spawn_events_;
  size_t spawned_events_ = 0;
  mutable BoundingBox local_box_;
  EmitterRecord after_setup_;  // the record as `setup` left it
};

}  // namespace polymote
