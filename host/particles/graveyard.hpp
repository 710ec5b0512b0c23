// The particles that have died in a step, kept for `on_death`.
#pragma once

#include <vector>

#include "particles/executor.hpp"

namespace polymote {

class Graveyard {
 public:
  explicit Graveyard(const Workshop& workshop);

  void add(const Columns& particles, size_t row) { fallen_.append(particles, row); }
  Columns& fallen() { return fallen_; }
  bool empty() const { return fallen_.size() == 0; }

  /// Runs `on_death` for each, by rising id, and forgets them. Throws Error.
  void mourn(const Slots& slots);

  Executor& on_death() { return on_death_; }

 private:
  Columns fallen_;
  std::vector<uint32_t> order_;
  Columns sorted_;
  Executor on_death_;
};

}  // namespace polymote
