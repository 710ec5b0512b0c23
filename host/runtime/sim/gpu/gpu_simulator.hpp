// An emitter's particles on the GPU. The host schedules the births and fills the uniforms; the kernels are those
// that the CPU would run.
#pragma once

#include <memory>
#include <optional>

#include "runtime/sim/compile/specialiser.hpp"
#include "runtime/sim/gpu/gpu_particles.hpp"
#include "runtime/sim/particle_simulator.hpp"

namespace polymote {

class GpuSimulator final : public ParticleSimulator {
 public:
  /// Throws Error for an emitter that needs what the GPU cannot do.
  explicit GpuSimulator(EmitterContext& given);

  bool advance(Launcher& launcher) override;
  void end_step(Launcher& launcher) override;

  void shift(const Vector& travel) override;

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
    bool shares_kernels = false;             // it has used those of the StateProgram
    std::optional<Specialiser> specialiser;  // with a script state
    Uniforms uniforms = Uniforms(slot::count);
    std::shared_ptr<Specialisation> kernels;
    uint32_t first_fault = 0;  // of those kernels' sites, in `faults_`
  };

  void make_particles(size_t rows);
  /// To a GPU that has none.
  void upload(const ParticleBuffer& rows);
  /// Whether the first turned particle is on its way. The rows must then move to buffers that have columns for axes.
  bool lacks_axes() const;
  void add_axes();
  Callback& callback_of(Phase phase) { return phase == Phase::init ? init_ : update_; }
  const CompiledKernel& kernel_of(Phase phase);
  uint32_t learn_faults(Hook hook, const compiler::SpecialisedFunction& specialised);
  std::vector<std::pair<std::string_view, const CompiledKernel*>> all_kernels();

  void empty_staging() const;
  /// Whether Builtin::save_previous does anything.
  bool keeps_earlier_values() const { return context.instance.interpolate || builtin_.builder().keeps_heading(); }
  // Only the GPU knows how much room there is. Staging starts empty, so it offers the GPU up to a whole capacity.
  ParticleBuffer& spawn_buffer() override { return staging_; }
  void set_start_values(Rows rows, Launcher& launcher) override;
  void upload_inherited(std::span<const SpawnEvent> events, Rows rows) override;
  bool initialise(size_t first_row, std::optional<Builtin> placing, Launcher& launcher) override;
  bool move(Phase phase, size_t first_row, Launcher& launcher) override;
  void run(Phase phase);
  const GpuShader& prepared(Builtin which, RngStream stream);
  void run_on_newborns(Builtin which, RngStream stream, const ParticleBuffer* parents = nullptr);
  void check_counters();

  BuiltinKernels& builtin_;
  Uniforms uniforms_ = Uniforms(slot::count);
  GpuLayout layout_;
  size_t rows_ = 0;  // that the GPU has room for
  Callback init_{Hook::init};
  Callback update_{Hook::update};
  std::unique_ptr<GpuParticles> particles_;
  std::vector<Diagnostic> faults_;
  std::vector<size_t> inherited_arrays_;
  bool tick_counts_ = false;
  bool warned_of_loss_ = false;
  bool checked_all_ = true;  // the last particles may have left a fault

  // Newborns on their way to the GPU within a step, and between steps whatever has been read back.
  mutable ParticleBuffer staging_;
  const ParticleBuffer none_;
  mutable bool read_back_ = false;
};

}  // namespace polymote
