// One emitter of a playing instance: its script, its schedule of births and its way through the world.
#pragma once

#include <memory>

#include "runtime/script/emitter_record.hpp"
#include "runtime/sim/effect.hpp"
#include "runtime/sim/emitter_script.hpp"
#include "runtime/sim/particle_simulator.hpp"
#include "runtime/sim/spawner.hpp"

namespace polymote {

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

  /// Loads the script and runs `setup`, unless it can have its predecessor's. Throws Error, as the phases do.
  Emitter(CompiledEmitter& compiled, const InstanceContext& context, const ReloadSource<Emitter>* source = nullptr);

  /// The first phase of a step. The poses are the effect's, at the step's two ends.
  void tick(const Step& step, const Pose& from, const Pose& to);
  void expect(const SpawnEvent& spawn_event) { spawn_events_.push_back(spawn_event); }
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
  bool defines(Hook hook) { return script_ && script_->script.defines(static_cast<size_t>(hook)); }
  void load_script();
  void call(Hook hook, RngStream stream);
  void make_simulator(const InstanceOptions& options);

  // In succession.cpp.
  bool can_share_script(const CompiledEmitter& compiled, std::span<const double> params, const FileSet& changed) const;
  void share_script(const Emitter& earlier);
  void migrate_from(const Emitter& earlier, double time);

  double dense(double rate) const { return std::min(rate * density_, max_rate); }

  CompiledEmitter& compiled_;
  std::span<const double> params_;
  double density_;
  EmitterRecord record_;
  EmitterRecord set_up_;  // as `setup` left it
  EmitterFrame frame_;
  EventQueue queue_;
  std::shared_ptr<EmitterScript> script_;
  bool ticks_ = false;
  bool failed_ = false;

  Spawner spawner_;
  std::vector<SpawnEvent> spawn_events_;
  Profile profile_;
  std::unique_ptr<ParticleSimulator> simulator_;  // it waits for `setup`
};

}  // namespace polymote
