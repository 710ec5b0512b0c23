// The host's own work on particles, as whole kernels. Each part is written once, in `builder/`, and serves both fused
// with a compiled script and in passes of its own round an interpreted one.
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

inline constexpr size_t max_contacts = 4;               // at which one particle can bounce in one step
inline constexpr size_t max_sweeps = max_contacts + 2;  // the others only guide it along the surfaces

/// The kernels of Collisions: `begin` once, and then the others for each contact, with `on_hit` between them.
enum class ContactPass : uint8_t { begin, arrive, depart };
inline constexpr size_t contact_pass_count = 3;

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
  touched = 16,  // a surface, and Collisions must see to it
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

/// A further slot, for the passes of Collisions: which of the step's contacts this is, from 1.
namespace contact_slot {
enum : uint8_t { round = slot::count, count };
}

/// Further slots, for the passes that place newborns. For children, only the rotation of `frame` counts.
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
  bool saves_previous = false;  // a move first copies `interpolated_fields` to their history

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
  /// Whether the particles can meet a surface, and so need the extras `from` and `from_velocity`.
  bool collides() const { return variant_.obstacles || !emitter_.colliders.empty(); }
  /// Whether kernels leave some contacts to Collisions, and so need the extras up to `move` too.
  bool defers_contacts() const { return collides() && (variant_.obstacles || variant_.on_hit); }

  /// Fills the fields of newborns, whose ids and birth times are set.
  compiler::Program start_values() const;
  /// After `init`, for an emitter's own births that need more than its position added, and for children.
  compiler::Program place_in_world() const;
  compiler::Program place_at_parent() const;

  /// Copies `interpolated_fields` to their history.
  compiler::Program save_previous() const;

  /// Takes whole turns off the angles of old particles.
  compiler::Program wrap_angles() const;

  /// The whole phase in one pass. `script` is null where there is no callback. For the GPU, it does what `causes` does
  /// too.
  compiler::Program fused(Phase phase, const compiler::SpecialisedFunction* script,
                          const CallSites* calls = nullptr) const;

  /// Round an interpreted callback. The first flags the expired and fills the spare columns, those of `age` and
  /// `progress` only if asked.
  compiler::Program before(Phase phase, bool with_ages) const;
  compiler::Program after(Phase phase) const;

  compiler::Program contact(ContactPass pass) const;

  /// Changes nothing. Raises flag bit i in each row where the script's `masks[i]` is set. A mask other than the
  /// script's `bail` counts only in rows that do not bail.
  compiler::Program probe(Phase phase, const compiler::SpecialisedFunction& script,
                          std::span<const compiler::Id> masks) const;

  /// Stores the script's `cause` to the spare column, in the rows that bail.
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
