// An emitter's particles, and its part in each phase of a step after `tick`. They are on the CPU or on the GPU.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "particles/effect.hpp"
#include "particles/plan.hpp"
#include "particles/requests.hpp"
#include "particles/script.hpp"

namespace polymote {

/// See EmitterState::seconds.
struct Timesheet {
  Stopwatch time(Hook hook) { return Stopwatch(kept ? &seconds[static_cast<size_t>(hook)] : nullptr); }

  bool kept = false;
  std::array<double, hook_names.size()> seconds{};
};

/// Its members throw Error.
class Swarm {
 public:
  /// All that it refers to outlives the swarm.
  struct Setting {
    EmitterPlan& plan;
    Script* script;  // null if there is none
    Requests& requests;
    const Journey& journey;
    Timesheet& timesheet;
    size_t capacity;
    bool integrate;
    bool keep_history;
    const Obstacles* obstacles;
  };

  struct Totals {
    uint64_t ids = 0;  // that have been used
    uint64_t dropped = 0;
    uint64_t lost = 0;
  };

  struct Contents {
    const Columns& particles;
    size_t alive = 0;
    size_t initialised = 0;  // the first rows; fewer than all only if `init` has failed
    Totals totals;
    const Trails* trails = nullptr;
    const Columns* fallen = nullptr;  // that wait for `on_death`
    const GpuParticles* gpu = nullptr;
  };

  Swarm(const Swarm&) = delete;
  Swarm& operator=(const Swarm&) = delete;
  virtual ~Swarm() = default;

  // The phases, in order.
  virtual void advance() = 0;
  virtual void give_birth(Births& births) = 0;
  virtual void mourn() {}
  virtual void bear_children(std::span<const Brood> broods) = 0;
  virtual void end_step() = 0;

  /// See Instance.
  virtual void settle() {}
  virtual void clear() = 0;
  virtual void compile_ahead() = 0;
  virtual void add_callbacks(std::vector<CallbackStatus>& statuses) = 0;
  virtual std::string dump_ir() = 0;
  virtual std::string dump_glsl() { return {}; }

  /// Takes a copy of another's particles, all of them even above a lower capacity. It has none yet.
  virtual void carry_on_from(const Contents& earlier, const EmitterDescription& before) = 0;

  /// Whether no particle or trail is known to remain. It never throws.
  virtual bool empty() const = 0;
  /// What a script sees as `e.alive`.
  virtual size_t count_for_tick() = 0;
  virtual Contents contents(Detail detail) const = 0;

 protected:
  explicit Swarm(const Setting& given) : setting(given) {}

  bool defines(Hook hook) const {
    return setting.script != nullptr && setting.script->defines(static_cast<size_t>(hook));
  }

  /// These give the step's births their ids, and new rows with their birth times to as many as there is room for.
  Rows admit(Births& births, Columns& columns, size_t room);
  /// Children get `from` and `from_velocity` too.
  Rows admit(std::span<const Brood> broods, Columns& columns, size_t room);
  /// Sets what the children in these rows inherit.
  static void bequeath(std::span<const Brood> broods, Columns& columns, Rows rows);

  /// Into an empty `to`. Attributes go by name, and a new one has its start value.
  void copy_rows(Columns& to, const Columns& from, const EmitterDescription& before, size_t count) const;
  void reserve(Columns& columns, size_t rows) const;
  void warn_of_loss(int64_t id) const;

  const Setting setting;
  Totals totals;

 private:
  Rows number(uint64_t births, Columns& columns, size_t room);
};

}  // namespace polymote
