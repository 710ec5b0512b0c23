// An emitter's particles in the host's memory, where kernels and interpreters can share the work.
#pragma once

#include <memory>
#include <optional>

#include "runtime/sim/cpu/collisions.hpp"
#include "runtime/sim/cpu/death_queue.hpp"
#include "runtime/sim/particle_simulator.hpp"
#include "runtime/sim/trails.hpp"

namespace polymote {

class CpuSimulator final : public ParticleSimulator {
 public:
  explicit CpuSimulator(const Context& given);

  void advance() override;
  void spawn(Spawner& births) override;
  void run_on_death() override;
  void spawn_children(std::span<const SpawnEvent> spawn_events) override;
  void end_step() override;

  void clear() override;
  void compile_ahead() override;
  void add_callbacks(std::vector<CallbackStatus>& statuses) override;
  std::string dump_ir() override;
  void migrate_from(const Contents& earlier, const EmitterDescription& before) override;

  bool empty() const override;
  size_t count_for_tick() override { return particles_.size(); }
  Contents contents(Readback detail) const override;

 private:
  ExecutorContext executor_context() const { return {context.compiled, builtin_, context.script, context.queue}; }
  std::vector<Executor*> executors();
  size_t room() const { return std::max(context.capacity, particles_.size()) - particles_.size(); }
  void set_start_values(Rows rows);
  void initialise(Rows rows, const Slots& slots, const CompiledKernel* placing);
  void move(Phase phase, size_t first_row);
  void remove_flagged(size_t first_row);

  BuiltinKernels& builtin_;
  ParticleBuffer particles_;
  Executor init_;
  Executor update_;
  std::optional<Trails> trails_;
  std::unique_ptr<Collisions> collisions_;  // null unless kernels defer contacts
  std::unique_ptr<DeathQueue> deaths_;      // null without `on_death`
  Uniforms uniforms_;
  size_t first_unfinished_ = SIZE_MAX;  // of the rows, while newborns are being initialised
};

}  // namespace polymote
