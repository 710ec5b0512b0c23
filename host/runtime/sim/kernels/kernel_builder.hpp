// Builds an emitter's kernels: start values, ageing, forces, integration and collisions. Each part is written once, in
// this folder. It is fused with a compiled callback, or runs as separate kernels before and after an interpreted one.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "runtime/asset/description.hpp"
#include "runtime/compiler/ir/program.hpp"
#include "runtime/compiler/specialise.hpp"
#include "runtime/script/data_view.hpp"
#include "runtime/script/environment.hpp"
#include "runtime/script/neighbour_view.hpp"
#include "runtime/script/random.hpp"
#include "runtime/sim/rows/column_layout.hpp"

namespace polymote {

struct CallSites;

/// What is being done to a run of rows. A newborn's first update covers only what is left of the step.
enum class Phase : uint8_t { init, first_update, update, hit, death };
inline constexpr size_t phase_count = 5;

constexpr bool moves(Phase phase) { return phase == Phase::first_update || phase == Phase::update; }

constexpr Hook hook_of(Phase phase) {
  constexpr std::array hooks{Hook::init, Hook::update, Hook::update, Hook::on_hit, Hook::on_death};
  return hooks[static_cast<size_t>(phase)];
}

/// For `hit`, that of the step's first contact.
constexpr RngStream stream_of(Phase phase) {
  constexpr std::array streams{RngStream::init, RngStream::update, RngStream::update, RngStream::on_hit,
                               RngStream::on_death};
  return streams[static_cast<size_t>(phase)];
}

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
  save_previous,    // copies `interpolated_fields` and the rotation to their `previous` columns, and sets the heading
  wrap_angles,      // takes whole turns off the angles of old particles
  shift,            // adds `slot::travel` to the positions, when their origin moves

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
  jumped = 64,   // `fx.jump`, where the kernel has not finished its work
};
}

/// The uniform slots that the host fills for every emitter. Places are relative to the emitter's origin.
namespace slot {
enum : uint8_t {
  start,  // of the step
  end,
  random_low,
  random_high,
  offset,                       // x, y and z: what is added to a position after `init`, for a birth at the step's start
  offset_travel = offset + 3,   // and how that changes during the step
  frame = offset_travel + 3,    // a Pose at the end of the step: the effect's, or the emitter's if its space is local
  previous_frame = frame + 7,   // the effect's at the start of the step
  origin = previous_frame + 7,  // where scripts see the origin
  air = origin + 3,             // and where turbulence does, which a shift of the world's origin does not move

  // For the kernels that place new particles.
  position = air + 3,          // where the emitter was in its effect at the start of the step
  travel = position + 3,       // and how far it moves during it
  placing_frame = travel + 3,  // the effect's Pose at the end of the step; for children, the rotation of their axes

  // For `fx.to_world` and `fx.from_world`.
  world = placing_frame + 7,  // the parts of a CallerFrame from frame_part::world on
  base = world + 9,           // the emitter's origin
  is_child = base + 3,        // 1 while children are being spawned, or else 0

  velocity,  // the emitter's, for placing too

  round = velocity + 3,  // for the kernels of Collisions: which of the step's contacts this is, from 1
  count
};
}

/// After those come a slot for each of the emitter's bindings, those of its neighbours, the slots of each entry of
/// data, and then a script's.
inline size_t first_neighbour_slot(const EmitterDescription& emitter) {
  return slot::count + emitter.bindings.all.size();
}
inline size_t first_data_slot(const EmitterDescription& emitter) {
  return first_neighbour_slot(emitter) + (emitter.neighbours ? neighbour_slot::count : 0);
}
inline size_t host_slot_count(const EffectDescription& effect, const EmitterDescription& emitter) {
  return first_data_slot(emitter) + effect.data.size() * data_slot::count;
}
inline constexpr size_t max_host_slots =
    slot::count + max_bindings + neighbour_slot::count + max_data_entries * data_slot::count;

/// A bit for each slot before `slot::count`.
using SlotSet = uint64_t;
constexpr SlotSet slots_between(size_t first, size_t end) { return (SlotSet{1} << end) - (SlotSet{1} << first); }

/// Columns that a kernel can name after the emitter's own arrays. They hold one batch. Those of CallSites follow.
namespace temporary {
enum : uint8_t { age, progress, argument, cause = argument + 3, count };
}

/// What an emitter's kernels depend on beyond its description. Instances may differ in it.
struct Variant {
  static constexpr size_t count = 32;

  size_t index() const { return size_t{integrate} + 2 * on_hit + 4 * obstacles + 8 * saves_previous + 16 * all_fields; }

  bool integrate = true;
  bool on_hit = false;
  bool obstacles = false;  // Collisions must sweep each move: against meshes, a scene's solids or a game's collider
  bool saves_previous = false;  // a move first copies the changing `interpolated_fields` to their `previous` columns
  bool all_fields = true;       // every field is stored, as an interpreter needs
};

/// How a script's callback sees positions that are stored relative to an origin.
enum class PositionView : uint8_t {
  stored,   // the origin is zero, or the callback works in the emitter's own frame
  float32,  // with the origin added, and rounded
  float64,  // with the origin added
};

/// What the kernels of a script's callback are made from.
struct ScriptCode {
  const compiler::SpecialisedFunction& function;
  PositionView positions = PositionView::stored;
  bool may_expire = true;  // false leaves out the test of each particle's age
};

class KernelBuilder {
 public:
  KernelBuilder(const EffectDescription& effect, const EmitterDescription& emitter, Variant variant,
                const FieldUse& fields = FieldUse::all(), compiler::Target target = compiler::Target::cpu);

  const EffectDescription& effect() const { return effect_; }
  const EmitterDescription& emitter() const { return emitter_; }
  const FieldUse& fields() const { return fields_; }
  double dt() const { return dt_; }
  /// False while an emitter whose particles all live for minutes is too young for any to have expired.
  bool may_expire_by(double time) const { return !(time < expiry_free_seconds_); }
  /// Whether the field has a `previous` column.
  bool keeps_previous(size_t field) const { return variant_.saves_previous && fields_.changing[field]; }
  /// Whether the particles point along their velocities and can come to rest, so that they need `internal::heading`.
  bool keeps_heading() const {
    const bool is_slowed = !emitter_.script.empty() || emitter_.drag != 0 || emitter_.bindings.has(BoundKey::drag);
    return emitter_.look.align == Align::velocity && (collides() || (is_slowed && fields_.may_stop));
  }
  /// See ColumnLayout::may_wrap. A feeble bounce would look the same as a wrap.
  bool may_wrap() const { return !emitter_.script.empty() && fields_.may_be_placed && !collides(); }
  Variant variant() const { return variant_; }
  /// What compiled scripts compute their floats in.
  compiler::Type real() const { return real_; }
  compiler::Target target() const { return target_; }
  /// Whether the particles can meet a surface, and so need the internal columns `from` and `from_velocity`.
  bool collides() const { return variant_.obstacles || !emitter_.colliders.empty(); }
  bool moves_particles() const { return fields_.moves || collides(); }
  /// Whether kernels leave some contacts to Collisions, and so need the internal columns up to `move` too.
  bool defers_contacts() const { return collides() && (variant_.obstacles || variant_.on_hit); }

  compiler::Program builtin(Builtin which, Phase phase) const;

  /// The whole phase in one kernel. `script` is null where there is no callback. For the GPU, it also does what
  /// `causes` does.
  compiler::Program fused(Phase phase, const ScriptCode* script, const CallSites* calls = nullptr) const;

  /// Changes nothing. Raises flag bit i in each row where the script's `masks[i]` is set. A mask other than the
  /// script's `bail` counts only in rows that do not bail.
  compiler::Program probe(Phase phase, const ScriptCode& script, std::span<const compiler::Id> masks) const;

  /// Stores the script's `cause` to its temporary column, in the rows that bail.
  compiler::Program causes(Phase phase, const ScriptCode& script) const;

  std::vector<std::string> column_names() const;
  std::vector<std::string> slot_names() const;

 private:
  const EffectDescription& effect_;
  const EmitterDescription& emitter_;
  Variant variant_;
  FieldUse fields_;
  double dt_;
  double expiry_free_seconds_ = 0;
  compiler::Type real_;
  compiler::Target target_;
};

}  // namespace polymote
