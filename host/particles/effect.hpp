// A loaded effect, and the instances that play it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "effect/description.hpp"
#include "particles/columns.hpp"
#include "particles/runtime.hpp"
#include "particles/tier.hpp"

namespace polymote {

class Emitter;
class EmitterPlan;

/// What all instances share: the description, each emitter's plugin and environment, and their compiled callbacks.
class Effect {
 public:
  /// Throws Error if a script has no plugin, or the tier cannot run here.
  Effect(Runtime& runtime, EffectDescription description, Tier tier);
  Effect(const Effect&) = delete;
  Effect& operator=(const Effect&) = delete;
  ~Effect();

  const EffectDescription& description() const { return description_; }

 private:
  friend class Instance;

  EffectDescription description_;
  std::vector<std::unique_ptr<EmitterPlan>> plans_;
};

/// An emitter of an instance as it is now. It is valid until the next step.
struct EmitterState {
  const EmitterDescription& description;
  const Columns& particles;
  std::string_view language;  // empty without a script
  uint64_t born = 0;          // not counting the dropped
  uint64_t dropped = 0;       // births that found the emitter full
  uint64_t lost = 0;          // particles whose position stopped being finite
};

/// One playing of an effect, with script state and params of its own. The effect outlives it.
class Instance {
 public:
  /// Loads the scripts and runs `setup`. Throws Error.
  Instance(Effect& effect, uint64_t seed);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// Runs one fixed step. An error goes to the runtime's `report`, stops that emitter for good, and makes this and
  /// every later step return false.
  bool step();

  uint64_t steps() const { return steps_; }
  double time() const { return static_cast<double>(steps_) / effect_.description().steps_per_second; }

  /// Whether no particle and no scheduled birth remains.
  bool finished() const;

  /// Changes a param, by its index in the description, from the next step on.
  void set_param(size_t index, double value) { params_.at(index) = value; }

  const EffectDescription& description() const { return effect_.description(); }
  size_t emitter_count() const { return emitters_.size(); }
  EmitterState emitter(size_t index) const;

  /// The callbacks that the emitter's script defines. Compiles those that have not run yet; throws Error if that
  /// fails on a tier that was asked for by name.
  std::vector<CallbackStatus> callbacks(size_t emitter);

  /// The emitter's compiled `init` and `update`, as text.
  std::string dump_ir(size_t emitter);

 private:
  Effect& effect_;
  std::vector<double> params_;
  std::vector<std::unique_ptr<Emitter>> emitters_;
  uint64_t steps_ = 0;
};

}  // namespace polymote
