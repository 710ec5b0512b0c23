#include "particles/graveyard.hpp"

namespace polymote {

Graveyard::Graveyard(const Workshop& workshop)
    : fallen_(workshop.plan.description.attributes.size()),
      sorted_(workshop.plan.description.attributes.size()),
      on_death_(workshop, sorted_, Hook::on_death) {}

void Graveyard::mourn(const Slots& slots) {
  fallen_.sort_rows_by_id(order_);
  sorted_.truncate(0);
  for (const uint32_t row : order_) sorted_.append(fallen_, row);
  fallen_.truncate(0);
  on_death_.run(Phase::death, {0, sorted_.size()}, slots);
}

}  // namespace polymote
