// Builds an emitter's kernels: start values, ageing, forces, integration and collisions. Each part is written once, in
// this folder. It is fused with a compiled callback, or runs as separate kernels before and after an interpreted one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/asset/description.hpp"
#include "runtime/compiler/ir/program.hpp"
#include "runtime/compiler/specialise.hpp"

namespace polymote {

struct CallSites;

/// What is being done to a run of rows. A newborn's first update covers only what is left of the step.
enum class Phase : uint8_t { init, first_update, update, hit, death };
inline constexpr size_t phase_count = 5;

constexpr bool moves(Phase phase) { return phase == Phase::first_update || phase == Phase::update; }

/// How many of the callback's numbers differ from row to row.
constexpr size_t arguments_by_row(Phase phase) {
  return phase == Phase::hit ? 3 : phase == Phase::init || phase == Phase::first_update ? 1 : 0;
}

inline constexpr size_t max_contacts = 4;               // bounces of one particle in one step
inline constexpr size_t max_sweeps = max_contacts + 2;  // the last two sweeps only slide it along the surfaces

/// The kernels that hold no script's code.
enum class Builtin : uint8_t {
  start_values,     // fills the fields of new particles, whose ids and birth times are set
  place_in_world,   // after `init`, where adding the emitter's position is not enough
  place_at_parent,  // after `init`, for a sub-emitter's children
  save_previous,    // copies `interpolated_fields` to their `previous` columns
  wrap_angles,      // takes whole turns off the angles of old particles

  // Collisions runs the first once, and then the others for each contact, with `on_hit` between them.
  contact_begin,
  contact_arrive,
  contact_depart,

  // Only these depend on the Phase.
  no_callback,                // the whole phase, where the script lacks the callback
  before_callback,            // an interpreted one: flags the expired, and fills the arguments' temporary columns
  before_callback_with_ages,  // fills those of `age` and `progress` too
  after_callback,
};
inline constexpr size_t builtin_count = static_cast<size_t>(Builtin::after_callback) + 1;

/// When whole turns come off an angle. Young particles keep theirs, which scripts may count with.
namespace wrapping {
inline constexpr double start_angle = 1024;  // above this at birth, if the particle spins
inline constexpr double age = 60;            // and from this age on,
inline constexpr uint64_t steps = 256;       // once in this many steps
}  // namespace wrapping

/// What a kernel tells the host about a row.
namespace flag {
enum : uint8_t {
  dead = 1,
  lost = 2,
  bailed = 4,
  called = 8,    // `fx.emit` or `fx.event`
  touched = 16,  // a surface, in a contact that Collisions must resolve
  hit = 32,      // hard enough for `on_hit`
};
}

/// The uniform slots that the host fills. A script's come after them.
namespace slot {
enum : uint8_t {
  start,
  end,
  dt,
  origin,               // x, y and z: where the emitter was in its effect at the start of the step
  travel = origin + 3,  // and how far it moves during it
  random_low = travel + 3,
  random_high,
  frame,  // a Pose at the end of the step: the effect's, or the emitter's own if its space is local
  previous_frame = frame + 7,  // the effect's at the start of the step
  count = previous_frame + 7
};
}

/// A further slot, for the kernels of Collisions: which of the step's contacts this is, from 1.
namespace contact_slot {
enum : uint8_t { round = slot::count, count };
}

/// Further slots, for the kernels that place new particles. For children, only the rotation of `frame` counts.
namespace placing {
enum : uint8_t { frame = slot::count, velocity = frame + 7, count = velocity + 3 };
}

/// Columns that a kernel can name after the emitter's own arrays. They hold one batch. Those of CallSites follow.
namespace temporary {
enum : uint8_t { age, progress, argument, cause = argument + 3, count };
}

/// What an emitter's kernels depend on beyond its description. Instances may differ in it.
struct Variant {
  bool integrate = true;
  bool on_hit = false;
  bool obstacles = false;
  bool saves_previous = false;  // a move first copies `interpolated_fields` to their `previous` columns

  bool operator==(const Variant&) const = default;
};

class KernelBuilder {
 public:
  KernelBuilder(const EmitterDescription& emitter, Variant variant, Precision precision,
                compiler::Target target = compiler::Target::cpu);

  Variant variant() const { return variant_; }
  /// What compiled scripts compute their floats in.
  compiler::Type real() const { return real_; }
  compiler::Target target() const { return target_; }
  /// Whether the particles can meet a surface, and so need the internal columns `from` and `from_velocity`.
  bool collides() const { return variant_.obstacles || !emitter_.colliders.empty(); }
  /// Whether kernels leave some contacts to Collisions, and so need the internal columns up to `move` too.
  bool defers_contacts() const { return collides() && (variant_.obstacles || variant_.on_hit); }

  compiler::Program builtin(Builtin which, Phase phase) const;

  /// The whole phase in one kernel. `script` is null where there is no callback. For the GPU, it also does what
  /// `causes` does.
  compiler::Program fused(Phase phase, const compiler::SpecialisedFunction* script,
                          const CallSites* calls = nullptr) const;

  /// Changes nothing. Raises flag bit i in each row where the script's `masks[i]` is set. A mask other than the
  /// script's `bail` counts only in rows that do not bail.
  compiler::Program probe(Phase phase, const compiler::SpecialisedFunction& script,
                          std::span<const compiler::Id> masks) const;

  /// Stores the script's `cause` to its temporary column, in the rows that bail.
  compiler::Program causes(Phase phase, const compiler::SpecialisedFunction& script) const;

  std::vector<std::string> column_names() const;
  static std::vector<std::string> slot_names();

 private:
  const EmitterDescription& emitter_;
  Variant variant_;
  compiler::Type real_;
  compiler::Target target_;
};

}  // namespace polymote
