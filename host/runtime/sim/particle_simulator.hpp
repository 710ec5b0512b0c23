// What the CPU and GPU simulators share: the phases of a step after `tick`, and the sequence of spawning.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/sim/compile/launcher.hpp"
#include "runtime/sim/emitter_context.hpp"
#include "runtime/sim/emitter_state.hpp"
#include "runtime/sim/spawner.hpp"

namespace polymote {

/// Its members throw Error. A phase returns false if it needs the calling thread, which must then make the same call.
class ParticleSimulator {
 public:
  struct Totals {
    uint64_t ids = 0;  // how many have been used
    uint64_t dropped = 0;
    uint64_t lost = 0;
  };

  struct Contents {
    const ParticleBuffer& particles;
    size_t alive = 0;
    size_t initialised = 0;  // the first rows; fewer than all only if `init` has failed
    Totals totals;
    const Trails* trails = nullptr;
    const ParticleBuffer* dead = nullptr;  // the particles waiting for `on_death`
    const GpuParticles* gpu = nullptr;
  };

  ParticleSimulator(const ParticleSimulator&) = delete;
  ParticleSimulator& operator=(const ParticleSimulator&) = delete;
  virtual ~ParticleSimulator() = default;

  // The phases, in order.
  virtual bool advance(Launcher& launcher) = 0;
  bool spawn(Spawner& spawner, Launcher& launcher);
  virtual bool run_on_death(Launcher& /*launcher*/) { return true; }
  bool spawn_children(std::span<const SpawnEvent> events, Launcher& launcher);
  virtual void end_step(Launcher& launcher) = 0;

  /// Counts them, and uses up their ids, as if it were full.
  void drop_births(uint64_t count) {
    totals.ids += count;
    totals.dropped += count;
  }

  /// Whether it waits for the calling thread in the middle of a spawn.
  bool is_spawning() const { return stage_ != Stage::none; }

  /// Adds this to every stored position.
  virtual void shift(const Vector& travel) = 0;
  /// Call it when the context has other built-in kernels, which store more fields.
  virtual void change_layouts() {}

  /// See Instance.
  virtual void wait_for_gpu() {}
  virtual void clear() = 0;
  virtual void compile_ahead() = 0;
  virtual void add_callbacks(std::vector<CallbackStatus>& statuses) = 0;
  virtual std::string dump_ir() = 0;
  virtual std::string dump_glsl() { return {}; }

  /// Copies another simulator's particles, even beyond this one's capacity. This simulator must be empty.
  virtual void migrate_from(const Contents& earlier, const EmitterDescription& before) = 0;

  /// Whether no particle or trail is known to remain. It never throws.
  virtual bool empty() const = 0;
  /// What a script sees as `e.alive`.
  virtual size_t count_for_tick() = 0;
  virtual Contents contents(Readback detail) const = 0;

 protected:
  explicit ParticleSimulator(EmitterContext& given) : context(given) {}

  // The parts of spawning that depend on where the particles are, in order.
  /// The buffer that new rows are appended to.
  virtual ParticleBuffer& spawn_buffer() = 0;
  virtual void set_start_values(Rows rows, Launcher& launcher) = 0;
  /// Called once the children's inherited fields are in `spawn_buffer`.
  virtual void upload_inherited(std::span<const SpawnEvent> /*events*/, Rows /*rows*/) {}
  /// Runs `init` and then any placing kernel, and removes the particles that died in them.
  virtual bool initialise(size_t first_row, std::optional<Builtin> placing, Launcher& launcher) = 0;
  virtual bool move(Phase phase, size_t first_row, Launcher& launcher) = 0;

  /// The first row whose `init` has not finished, or SIZE_MAX.
  size_t first_uninitialised() const { return stage_ == Stage::init ? first_newborn_ : SIZE_MAX; }
  void forget_newborns() { stage_ = Stage::none; }

  /// `to` must be empty. Attributes are matched by name, and a new one gets its start value.
  void copy_rows(ParticleBuffer& to, const ParticleBuffer& from, const EmitterDescription& before, size_t count) const;
  void warn_of_loss(int64_t id) const;

  EmitterContext& context;
  Totals totals;

 private:
  enum class Stage : uint8_t { none, init, first_update };

  size_t room();
  /// Gives each birth an id, and a row if there is room.
  Rows add_rows(uint64_t births);
  void add_children(std::span<const SpawnEvent> events, Launcher& launcher);
  /// These give newborns their axes, in an emitter that `has_axes`.
  void turn_with_effect(Rows rows);
  void turn_children(std::span<const SpawnEvent> events, Rows rows);
  void reserve(ParticleBuffer& particles, size_t rows) const;

  uint32_t first_newborn_ = 0;
  Stage stage_ = Stage::none;
};

}  // namespace polymote
