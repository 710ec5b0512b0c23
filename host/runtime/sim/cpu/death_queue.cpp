#include "runtime/sim/cpu/death_queue.hpp"

namespace polymote {

DeathQueue::DeathQueue(const ExecutorContext& executor_context)
    : dead_(executor_context.compiled.description.attributes.size()),
      sorted_(executor_context.compiled.description.attributes.size()),
      on_death_(executor_context, sorted_, Hook::on_death) {}

void DeathQueue::run_on_death(const Slots& slots) {
  dead_.sort_rows_by_id(order_);
  sorted_.truncate(0);
  for (const uint32_t row : order_) sorted_.append(dead_, row);
  dead_.truncate(0);
  on_death_.run(Phase::death, {0, sorted_.size()}, slots);
}

}  // namespace polymote
