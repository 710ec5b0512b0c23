#include "particles/swarm.hpp"

#include <fmt/format.h>

#include <numeric>

#include "effect/names.hpp"

namespace polymote {
namespace {

/// Calls `adopt(row, brood)` for the children that have found room, which are the first ones.
template <class Adopt>
void for_each_child(std::span<const Brood> broods, Rows rows, Adopt adopt) {
  size_t row = rows.begin;
  for (const Brood& brood : broods) {
    for (const size_t end = std::min(row + brood.request->count, rows.end); row < end; ++row) adopt(row, brood);
  }
}

}  // namespace

Rows Swarm::number(uint64_t births, Columns& columns, size_t room) {
  if (births > id_limit - totals.ids) {
    throw Error(setting.plan.description.where,
                fmt::format("this emitter has used all its {} ids; ask for fewer births", id_limit));
  }
  const Rows rows{columns.size(), columns.size() + std::min<uint64_t>(births, room)};
  auto* const ids = static_cast<int64_t*>(columns.at(columns.id_array(), rows.begin));
  std::iota(ids, ids + rows.size(), static_cast<int64_t>(totals.ids));
  totals.ids += births;
  totals.dropped += births - rows.size();
  columns.grow(rows.size());
  return rows;
}

Rows Swarm::admit(Births& births, Columns& columns, size_t room) {
  auto* const times = static_cast<double*>(columns.at(columns.birth_array(), columns.size()));
  return number(births.take(setting.journey.step(), {times, room}), columns, room);
}

Rows Swarm::admit(std::span<const Brood> broods, Columns& columns, size_t room) {
  columns.use(extra::from, extra::time_left - extra::from);
  reserve(columns, setting.capacity);
  uint64_t count = 0;
  for (const Brood& brood : broods) count += brood.request->count;
  const Rows rows = number(count, columns, room);
  std::fill_n(static_cast<double*>(columns.at(columns.birth_array(), rows.begin)), rows.size(),
              setting.journey.step().end);
  for_each_child(broods, rows, [&](size_t row, const Brood& brood) {
    for (size_t axis = 0; axis < 3; ++axis) {
      columns.extra(extra::from + axis)[row] = brood.request->position[axis];
      columns.extra(extra::from_velocity + axis)[row] = brood.request->velocity[axis];
    }
  });
  return rows;
}

void Swarm::bequeath(std::span<const Brood> broods, Columns& columns, Rows rows) {
  for_each_child(broods, rows, [&](size_t row, const Brood& brood) {
    for (size_t i = 0; i < brood.heirlooms.size(); ++i) {
      columns.float_array(brood.heirlooms[i].to)[row] = brood.inherited[i];
    }
  });
}

void Swarm::copy_rows(Columns& to, const Columns& from, const EmitterDescription& before, size_t count) const {
  const EmitterDescription& now = setting.plan.description;
  reserve(to, count);
  to.grow(count);
  const auto copy = [&](size_t array, std::span<const float> values) {
    std::copy_n(values.begin(), count, to.float_array(array));
  };
  for (size_t field = 0; field < field::first_attribute; ++field) copy(field, from.floats(field));
  for (size_t i = 0; i < now.attributes.size(); ++i) {
    if (const auto earlier = index_named(before.attributes, now.attributes[i].name)) {
      copy(field::first_attribute + i, from.floats(field::first_attribute + *earlier));
    } else {
      std::fill_n(to.float_array(field::first_attribute + i), count, static_cast<float>(now.attributes[i].value));
    }
  }
  std::copy_n(from.ids().begin(), count, static_cast<int64_t*>(to.at(to.id_array(), 0)));
  std::copy_n(from.births().begin(), count, static_cast<double*>(to.at(to.birth_array(), 0)));
  for (size_t i = 0; to.has(extra::history) && i < history_fields.size(); ++i) {
    copy(to.extra_array(extra::history + i), from.earlier(history_fields[i]));
  }
}

void Swarm::reserve(Columns& columns, size_t rows) const {
  try {
    columns.reserve(rows);
  } catch (const std::bad_alloc&) {
    throw Error(setting.plan.description.where,
                fmt::format("there is not enough memory for {} particles; lower the capacity", rows));
  }
}

void Swarm::warn_of_loss(int64_t id) const {
  const EmitterPlan& plan = setting.plan;
  plan.runtime.options.report(
      {Severity::warning,
       plan.description.where,
       fmt::format("the position of particle {} of '{}' stopped being finite, so it was removed, as any others "
                   "will be; look for a division by zero or a runaway force",
                   id, plan.description.name),
       {}});
}

}  // namespace polymote
