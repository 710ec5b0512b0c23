// The host's own work on particles, as IR: start values, ageing, placing and moving. It is written once, and serves
// both fused with a compiled script and as passes of its own round an interpreted one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "effect/description.hpp"
#include "kernel/program.hpp"
#include "kernel/trace.hpp"

namespace polymote {

/// What is being done to a run of rows. A newborn's first update covers only what is left of the step.
enum class Phase : uint8_t { init, first_update, update };
inline constexpr size_t phase_count = 3;

/// What a kernel tells the host about a row.
namespace flag {
enum : uint8_t { dead = 1, lost = 2, bailed = 4 };
}

/// The uniform slots that the host fills. A script's come after them.
namespace slot {
enum : uint8_t {
  start,
  end,
  dt,
  origin,               // x, y and z: where the emitter was at the start of the step
  travel = origin + 3,  // and how far it moves during it
  random_low = travel + 3,
  random_high,
  count
};
}

/// Columns that a kernel can name after the emitter's own arrays. They hold one batch, on the stack.
namespace spare {
enum : uint8_t { age, progress, argument, cause, count };
}

class Stages {
 public:
  Stages(const EmitterDescription& emitter, bool integrate, Precision precision);

  /// What compiled scripts compute their floats in.
  kernel::Type real() const { return real_; }

  /// Fills the fields of newborns, whose ids and birth times are set.
  kernel::Program start_values() const;

  /// The whole phase in one pass. `script` is null where there is no callback.
  kernel::Program fused(Phase phase, const kernel::Trace* script) const;

  /// Round an interpreted callback. The first flags the expired and fills the spare columns, those of `age` and
  /// `progress` only if asked.
  kernel::Program before(Phase phase, bool with_ages) const;
  kernel::Program after(Phase phase) const;

  /// Changes nothing. Raises flag bit i in each row where the script's `masks[i]` is set. A mask other than the
  /// script's `bail` counts only in rows that do not bail.
  kernel::Program probe(Phase phase, const kernel::Trace& script, std::span<const kernel::Id> masks) const;

  /// Stores the script's `cause` to the spare column, in the rows that bail.
  kernel::Program causes(Phase phase, const kernel::Trace& script) const;

  std::vector<std::string> column_names() const;
  static std::vector<std::string> slot_names();

 private:
  class Lane;

  const EmitterDescription& emitter_;
  bool integrate_;
  kernel::Type real_;
};

}  // namespace polymote
