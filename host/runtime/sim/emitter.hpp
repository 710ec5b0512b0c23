// One emitter of a playing instance: its script, its spawner, its transform and its simulator.
#pragma once

#include <memory>

#include "runtime/script/emitter_record.hpp"
#include "runtime/sim/instance.hpp"
#include "runtime/sim/particle_simulator.hpp"
#include "runtime/sim/spawner.hpp"

namespace polymote {

/// A script with its environment. It owns everything that the script points to, so it can outlive a reload.
struct EmitterScript {
  /// Runs the top-level code. Throws Error.
  EmitterScript(const CompiledEmitter& compiled, std::span<const double> params, RandomKey<uint32_t> key)
      : environment(compiled.effect, compiled.description, params, compiled.runtime.functions),
        script(*compiled.plugin, compiled.description.script, environment.table(), compiled.runtime, compiled.files,
               key) {}

  Environment environment;
  Script script;
};

class Emitter {
 public:
  /// What the emitters of an instance share. The params and the events outlive them.
  struct InstanceContext {
    std::span<const double> params;
    EventLog& events;
    uint64_t seed;
    const InstanceOptions& options;
    double time;
  };

  /// Loads the script and runs `setup`, unless it can share the reload source's script. Throws Error, as the phases do.
  Emitter(CompiledEmitter& compiled, const InstanceContext& context, const ReloadSource<Emitter>* source = nullptr);

  /// The first phase of a step. The poses are the effect's, at the step's two ends.
  void tick(const TimeStep& step, const Pose& from, const Pose& to);
  void queue_spawn(const SpawnEvent& spawn_event) { spawn_events_.push_back(spawn_event); }
  void spawn_children();

  void clear();

  ParticleSimulator& simulator() { return *simulator_; }
  Spawner& spawner() { return spawner_; }
  EventQueue& queue() { return queue_; }

  bool failed() const { return failed_; }
  void fail();
  bool finished(double time) const;

  EmitterState state(Readback detail) const;
  std::vector<CallbackStatus> callbacks();

 private:
  bool defines(Hook hook) { return script_ && script_->script.defines(hook); }
  void load_script();
  void call(Hook hook, RngStream stream);
  void make_simulator(const InstanceOptions& options);

  // In reload.cpp.
  bool can_share_script(const CompiledEmitter& compiled, std::span<const double> params, const FileSet& changed) const;
  void share_script(const Emitter& earlier);
  void migrate_from(const Emitter& earlier, double time);

  double with_density(double rate) const { return std::min(rate * density_, max_rate); }

  CompiledEmitter& compiled_;
  std::span<const double> params_;
  double density_;
  EmitterRecord record_;
  EmitterRecord after_setup_;  // the record as `setup` left it
  EmitterFrame frame_;
  EventQueue queue_;
  std::shared_ptr<EmitterScript> script_;
  bool ticks_ = false;
  bool failed_ = false;

  Spawner spawner_;
  std::vector<SpawnEvent> spawn_events_;
  Profile profile_;
  std::unique_ptr<ParticleSimulator> simulator_;  // made after `setup`, which may change the capacity
};

}  // namespace polymote
