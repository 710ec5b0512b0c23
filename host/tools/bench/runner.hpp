// One row's part in a race, as its own process sees it. The calls come in the order in which they stand here.
#pragma once

#include "tools/bench/course.hpp"
#include "tools/bench/sample.hpp"
#include "tools/bench/statistics.hpp"

namespace polymote::bench {

class Runner {
 public:
  /// Loads and compiles, and times both.
  Runner(const Version& version, Mode mode, const Course& course, const Settings& settings);

  /// Plays towards the stretch for about this long, and gives whether it is there. This is done on the best tier, which
  /// gives the same bits, so an interpreter's row need not pay for the seconds that a fountain takes to fill.
  bool warm_up(double seconds);

  /// Goes over to its own tier and precision, wherever the warm-up has got to, and takes steps for about this long.
  Sample audition(double seconds);

  /// Times steps for about this long, and one at least.
  Round take_turn(double seconds);

  /// Gives the figures from `split` on. The clocks behind the split cost time, so it has steps of its own.
  Figures finish(double seconds);

 private:
  uint64_t steps() const { return player_.scene().steps(); }
  uint64_t count() const { return course_.objects ? player_.behaviours() : player_.particles(); }
  bool starts_cheaply() const;
  bool is_past_stretch() const;
  void enter_stretch();
  void rewind();

  double bare_bytes_;
  double start_;
  Player player_;
  Mode mode_;
  Course course_;
  uint64_t full_count_ = 0;
  Figures figures_;
};

}  // namespace polymote::bench
