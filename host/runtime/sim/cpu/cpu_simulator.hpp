// Simulates an emitter's particles on the CPU, where kernels and interpreters can share the work.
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
  explicit CpuSimulator(const EmitterContext& given);

  void advance() override;
  void run_on_death() override;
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
  std::vector<Executor*> executors();
  ParticleBuffer& spawn_buffer() override { return particles_; }
  void set_start_values(Rows rows) override;
  void initialise(Rows rows, const Slots& slots, std::optional<Builtin> placing) override;
  void move(Phase phase, size_t first_row) override;
  uint8_t run(Builtin kernel, Rows rows);
  void remove_flagged(size_t first_row);

  ParticleBuffer particles_;
  Executor init_;
  Executor update_;
  std::optional<Trails> trails_;
  std::unique_ptr<Collisions> collisions_;  // null unless kernels defer contacts
  std::unique_ptr<DeathQueue> deaths_;      // null without `on_death`
  size_t first_unfinished_ = SIZE_MAX;      // the first row still waiting for `init`, if any
};

}  // namespace polymote
