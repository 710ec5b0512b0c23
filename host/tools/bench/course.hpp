// Which steps of an effect are timed, and at what size: found by playing it.
#pragma once

#include <span>

#include "tools/bench/player.hpp"

namespace polymote::bench {

/// The steps in which an effect is at its busiest.
struct Stretch {
  uint64_t first = 0;  // how many steps come before it
  uint64_t length = 0;
  double particles = 0;  // on average
};

inline constexpr uint64_t longest_stretch = 120;

/// From the step that brings the count near its peak, for as long as half of them live. `counts` are those after each
/// step from the first; a stretch that reaches their end is taken to go on.
Stretch busiest_stretch(std::span<const uint64_t> counts);

struct Course {
  Size size;
  Stretch stretch;
  bool objects = false;    // as in Group
  bool seen_whole = true;  // false if the effect was too slow to watch for long enough
};

/// For about `wanted` particles, or with 0 for the subject's own size. Throws Error if the player fails, or if nothing
/// ever moves.
Course plot_course(Player& player, const Subject& subject, uint64_t wanted);

}  // namespace polymote::bench
