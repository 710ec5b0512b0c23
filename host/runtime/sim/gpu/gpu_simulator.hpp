// An emitter's particles on the GPU. The host schedules the births and fills the uniforms; every stage is the kernel
// that the CPU would run.
#pragma once

#include <memory>
#include <optional>

#include "runtime/sim/gpu/gpu_particles.hpp"
#include "runtime/sim/particle_simulator.hpp"
#include "runtime/sim/specialiser.hpp"

namespace polymote {

class GpuSimulator final : public ParticleSimulator {
 public:
  /// Throws Error for an emitter that needs what the GPU cannot do.
  explicit GpuSimulator(const Context& given);

  void advance() override;
  void spawn(Spawner& births) override;
  void spawn_children(std::span<const SpawnEvent> spawn_events) override;
  void end_step() override;

  void wait_for_gpu() override;
  void clear() override;
  void compile_ahead() override;
  void add_callbacks(std::vector<CallbackStatus>& statuses) override;
  std::string dump_ir() override;
  std::string dump_glsl() override;
  void migrate_from(const Contents& earlier, const EmitterDescription& before) override;

  bool empty() const override { return checked_all_ && particles_->max_alive() == 0; }
  size_t count_for_tick() override;
  Contents contents(Readback detail) const override;

 private:
  /// `init` or `update`, which the script may lack.
  struct Callback {
    Hook hook;
    std::optional<Specialiser> specialiser;
    Uniforms uniforms = Uniforms(slot::count);
    std::shared_ptr<Specialisation> kernels;
    uint32_t first_fault = 0;  // of those kernels' sites, in `faults_`
  };

  void make_particles(size_t rows);
  Callback& callback_of(Phase phase) { return phase == Phase::init ? init_ : update_; }
  const CompiledKernel& pass_of(Phase phase);
  uint32_t learn_faults(Hook hook, const compiler::SpecialisedFunction& specialised);
  std::vector<std::pair<std::string_view, const CompiledKernel*>> all_passes();

  void empty_staging() const;
  void start_newborns(Rows rows);
  void send_heirlooms(std::span<const SpawnEvent> spawn_events, Rows rows);
  void run(Phase phase, const Slots& slots);
  void run_on_newborns(const CompiledKernel& pass, const ParticleBuffer* parents = nullptr);
  void check_counters();

  BuiltinKernels& builtin_;
  Callback init_{Hook::init};
  Callback update_{Hook::update};
  std::unique_ptr<GpuParticles> particles_;
  Uniforms uniforms_;
  std::vector<Diagnostic> faults_;
  bool tick_counts_ = false;
  bool warned_of_loss_ = false;
  bool checked_all_ = true;  // the last particles may have left a fault

  // Newborns on their way to the GPU within a step, and between steps whatever has been read back.
  mutable ParticleBuffer staging_;
  mutable bool read_back_ = false;
};

}  // namespace polymote
