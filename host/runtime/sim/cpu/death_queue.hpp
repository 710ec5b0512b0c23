// Death events: the particles that have died in a step, kept for `on_death`.
#pragma once

#include <vector>

#include "runtime/sim/cpu/executor.hpp"

namespace polymote {

class DeathQueue {
 public:
  explicit DeathQueue(const EmitterContext& context)
      : dead_(context.compiled.description.attributes.size()),
        sorted_(context.compiled.description.attributes.size()),
        on_death_(context, sorted_, Hook::on_death) {}

  void add(const ParticleBuffer& particles, size_t row) { dead_.append(particles, row); }
  ParticleBuffer& dead() { return dead_; }
  bool empty() const { return dead_.size() == 0; }

  /// Runs `on_death` for each particle, in order of id, and empties the queue. Throws Error.
  void run_on_death(const Slots& slots) {
    dead_.sort_rows_by_id(order_);
    sorted_.truncate(0);
    for (const uint32_t row : order_) sorted_.append(dead_, row);
    dead_.truncate(0);
    on_death_.run(Phase::death, {0, sorted_.size()}, slots);
  }

  Executor& on_death() { return on_death_; }

 private:
  ParticleBuffer dead_;
  std::vector<uint32_t> order_;
  ParticleBuffer sorted_;
  Executor on_death_;
};

}  // namespace polymote
