// Death events: the particles that have died in a step, kept for `on_death`.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/sim/cpu/callbacks.hpp"

namespace polymote {

class DeathQueue {
 public:
  explicit DeathQueue(EmitterContext& context)
      : dead_(context.builtin->layouts().parent, context.compiled.rows),
        order_(&context.compiled.rows),
        sorted_(context.builtin->layouts().dead, context.compiled.rows) {}

  void add(const ParticleBuffer& particles, RowList rows) { dead_.append(particles, rows); }
  ParticleBuffer& dead() { return dead_; }
  const ParticleBuffer& dead() const { return dead_; }
  ParticleBuffer& sorted() { return sorted_; }
  bool empty() const { return dead_.size() == 0 && sorted_.size() == 0; }

  /// Runs `on_death` for each particle, in order of id, and empties the queue. False if it needs the calling thread,
  /// which must then call it again. Throws Error.
  bool run_on_death(Callbacks& callbacks, Launcher& launcher) {
    order_.resize(dead_.size());
    dead_.sort_rows_by_id(order_);
    sorted_.append(dead_, order_);
    dead_.truncate(0);
    uint8_t raised = 0;
    if (!callbacks.run(Phase::death, sorted_, {0, sorted_.size()}, RngStream::on_death, launcher, raised)) return false;
    sorted_.truncate(0);
    return true;
  }

  void set_layouts(const RowLayouts& layouts) {
    dead_.set_layout(layouts.parent);
    sorted_.set_layout(layouts.dead);
  }

  /// Gives its memory back.
  void clear() {
    dead_.clear();
    sorted_.clear();
    order_.clear();
    order_.shrink_to_fit();
  }

 private:
  ParticleBuffer dead_;
  std::pmr::vector<uint32_t> order_;
  ParticleBuffer sorted_;
};

}  // namespace polymote
