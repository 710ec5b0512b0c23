// The paths that an emitter's particles have taken, kept for drawing.
#pragma once

#include "particles/births.hpp"
#include "particles/columns.hpp"

namespace polymote {

class Trails {
 public:
  /// Whether the emitter's look needs them.
  static bool wanted(const EmitterDescription& /*emitter*/) { return false; }

  explicit Trails(const EmitterDescription& /*emitter*/) {}

  /// At the end of each step. The particles have their history and their trail slots.
  void record(Columns& /*particles*/, const Step& /*step*/) {}

  /// Whether nothing is left to draw.
  bool empty() const { return true; }
};

}  // namespace polymote
