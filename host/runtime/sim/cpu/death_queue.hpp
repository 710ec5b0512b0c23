// The particles that have died in a step, kept for `on_death`.
#pragma once

#include <vector>

#include "runtime/sim/cpu/executor.hpp"

namespace polymote {

class DeathQueue {
 public:
  explicit DeathQueue(const ExecutorContext& executor_context);

  void add(const ParticleBuffer& particles, size_t row) { dead_.append(particles, row); }
  ParticleBuffer& dead() { return dead_; }
  bool empty() const { return dead_.size() == 0; }

  /// Runs `on_death` for each, by rising id, and forgets them. Throws Error.
  void run_on_death(const Slots& slots);

  Executor& on_death() { return on_death_; }

 private:
  ParticleBuffer dead_;
  std::vector<uint32_t> order_;
  ParticleBuffer sorted_;
  Executor on_death_;
};

}  // namespace polymote
