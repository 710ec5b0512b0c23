// Works out, by trial runs, which of a scene's particles can repeat exactly in a loop.
#pragma once

#include <string>

#include "tools/export/gated_run.hpp"
#include "tools/export/output.hpp"

namespace polymote::exporting {

/// One period's births are played to their deaths. Copies of that run, whole periods apart, then add up to a picture
/// that repeats. Times are counts of steps.
struct LoopPlan {
  /// The gate of each copy.
  bool repeats(size_t emitter, uint64_t step) const {
    return !lasting[emitter] && step >= first_birth && step < first_birth + period;
  }

  uint64_t period = 1;
  uint64_t start = 0;  // of the first frame
  uint64_t first_birth = 0;
  uint64_t end = 0;  // by then, all that the period's births lead to has gone

  std::vector<bool> lasting;  // for each emitter, whether its particles live too long to be repeated
  bool all_lasting = false;   // nothing is repeated, and runs have no gate
  std::string reason;         // why anything is lasting; empty if nothing is
  std::string too_late;       // a list of the emitters whose first births come after the period
};

LoopPlan plan_loop(const RunSource& source, const FrameRange& range);

}  // namespace polymote::exporting
