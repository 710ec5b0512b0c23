// What the CPU and GPU simulators share: the phases of a step after `tick`, and the sequence of spawning.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/stopwatch.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sim/compile/compiled_emitter.hpp"
#include "runtime/sim/events/event_queue.hpp"
#include "runtime/sim/instance.hpp"
#include "runtime/sim/spawner.hpp"

namespace polymote {

/// See EmitterState::seconds.
struct Profile {
  Stopwatch time(Hook hook) { return Stopwatch(kept ? &seconds[static_cast<size_t>(hook)] : nullptr); }

  bool kept = false;
  std::array<double, hook_names.size()> seconds{};
};

/// What an emitter's simulator and its executors work with. Everything that it refers to outlives them.
struct EmitterContext {
  CompiledEmitter& compiled;
  BuiltinKernels& builtin;
  Script* script;  // null if there is none
  EventQueue& queue;
  const EmitterFrame& frame;
  Profile& profile;
  size_t capacity;
  bool interpolate;
  const Obstacles* obstacles;
};

/// Its members throw Error.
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
  virtual void advance() = 0;
  void spawn(Spawner& spawner);
  virtual void run_on_death() {}
  void spawn_children(std::span<const SpawnEvent> events);
  virtual void end_step() = 0;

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
  explicit ParticleSimulator(const EmitterContext& given) : context(given), builtin_(given.builtin) {}

  bool defines(Hook hook) const { return context.script != nullptr && context.script->defines(hook); }
  /// Fills `uniforms_`.
  void set_uniforms(RngStream stream);

  // The parts of spawning that depend on where the particles are, in order.
  /// The buffer that new rows are appended to.
  virtual ParticleBuffer& spawn_buffer() = 0;
  virtual void set_start_values(Rows rows) = 0;
  /// Called once the children's inherited fields are in `spawn_buffer`.
  virtual void upload_inherited(std::span<const SpawnEvent> /*events*/, Rows /*rows*/) {}
  /// Runs `init` and then any placing kernel, and removes the particles that died in them.
  virtual void initialise(Rows rows, const Slots& slots, std::optional<Builtin> placing) = 0;
  virtual void move(Phase phase, size_t first_row) = 0;

  /// `to` must be empty. Attributes are matched by name, and a new one gets its start value.
  void copy_rows(ParticleBuffer& to, const ParticleBuffer& from, const EmitterDescription& before, size_t count) const;
  void reserve(ParticleBuffer& particles, size_t rows) const;
  void warn_of_loss(int64_t id) const;

  const EmitterContext context;
  BuiltinKernels& builtin_;
  Uniforms uniforms_;
  Totals totals;

 private:
  size_t room() { return context.capacity - std::min(context.capacity, spawn_buffer().size()); }
  /// Gives each birth an id, and a row if there is room.
  Rows add_rows(uint64_t births);
};

}  // namespace polymote
