// An emitter's particles, and its part in each phase of a step after `tick`. They are on the CPU or on the GPU.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/stopwatch.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sim/compiled_emitter.hpp"
#include "runtime/sim/effect.hpp"
#include "runtime/sim/events/event_queue.hpp"

namespace polymote {

/// See EmitterState::seconds.
struct Profile {
  Stopwatch time(Hook hook) { return Stopwatch(kept ? &seconds[static_cast<size_t>(hook)] : nullptr); }

  bool kept = false;
  std::array<double, hook_names.size()> seconds{};
};

/// Its members throw Error.
class ParticleSimulator {
 public:
  /// All that it refers to outlives the swarm.
  struct Context {
    CompiledEmitter& compiled;
    Script* script;  // null if there is none
    EventQueue& queue;
    const EmitterFrame& frame;
    Profile& profile;
    size_t capacity;
    bool integrate;
    bool interpolate;
    const Obstacles* obstacles;
  };

  struct Totals {
    uint64_t ids = 0;  // that have been used
    uint64_t dropped = 0;
    uint64_t lost = 0;
  };

  struct Contents {
    const ParticleBuffer& particles;
    size_t alive = 0;
    size_t initialised = 0;  // the first rows; fewer than all only if `init` has failed
    Totals totals;
    const Trails* trails = nullptr;
    const ParticleBuffer* dead = nullptr;  // that wait for `on_death`
    const GpuParticles* gpu = nullptr;
  };

  ParticleSimulator(const ParticleSimulator&) = delete;
  ParticleSimulator& operator=(const ParticleSimulator&) = delete;
  virtual ~ParticleSimulator() = default;

  // The phases, in order.
  virtual void advance() = 0;
  virtual void spawn(Spawner& births) = 0;
  virtual void run_on_death() {}
  virtual void spawn_children(std::span<const SpawnEvent> spawn_events) = 0;
  virtual void end_step() = 0;

  /// See Instance.
  virtual void wait_for_gpu() {}
  virtual void clear() = 0;
  virtual void compile_ahead() = 0;
  virtual void add_callbacks(std::vector<CallbackStatus>& statuses) = 0;
  virtual std::string dump_ir() = 0;
  virtual std::string dump_glsl() { return {}; }

  /// Takes a copy of another's particles, all of them even above a lower capacity. It has none yet.
  virtual void migrate_from(const Contents& earlier, const EmitterDescription& before) = 0;

  /// Whether no particle or trail is known to remain. It never throws.
  virtual bool empty() const = 0;
  /// What a script sees as `e.alive`.
  virtual size_t count_for_tick() = 0;
  virtual Contents contents(Readback detail) const = 0;

 protected:
  explicit ParticleSimulator(const Context& given) : context(given) {}

  bool defines(Hook hook) const {
    return context.script != nullptr && context.script->defines(static_cast<size_t>(hook));
  }

  /// These give the step's births their ids, and new rows with their birth times to as many as there is room for.
  Rows admit(Spawner& births, ParticleBuffer& columns, size_t room);
  /// Children get `from` and `from_velocity` too.
  Rows admit(std::span<const SpawnEvent> spawn_events, ParticleBuffer& columns, size_t room);
  /// Sets what the children in these rows inherit.
  static void inherit(std::span<const SpawnEvent> spawn_events, ParticleBuffer& columns, Rows rows);

  /// Into an empty `to`. Attributes go by name, and a new one has its start value.
  void copy_rows(ParticleBuffer& to, const ParticleBuffer& from, const EmitterDescription& before, size_t count) const;
  void reserve(ParticleBuffer& columns, size_t rows) const;
  void warn_of_loss(int64_t id) const;

  const Context context;
  Totals totals;

 private:
  Rows number(uint64_t births, ParticleBuffer& columns, size_t room);
};

}  // namespace polymote
