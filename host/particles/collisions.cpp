#include "particles/collisions.hpp"

#include <algorithm>
#include <utility>

#include "particles/flags.hpp"

namespace polymote {
namespace {

constexpr uint8_t gone = flag::dead | flag::lost;

Vector vector_at(const Columns& particles, size_t first_array, size_t row) {
  return each_axis([&](size_t axis) -> double { return particles.floats(first_array + axis)[row]; });
}

/// The move that a row has made, if it is the `first` of the step; or the one that it has left to make.
Move move_of(const Columns& particles, size_t row, bool first) {
  const Vector position = vector_at(particles, field::x, row);
  if (first) return {vector_at(particles, particles.extra_array(extra::from), row), position};
  const double time = particles.floats(particles.extra_array(extra::time_left))[row];
  return {position, position + vector_at(particles, field::vx, row) * time,
          vector_at(particles, particles.extra_array(extra::support), row)};
}

/// Calls `take(row, contact)` for each row that is not gone.
template <class Take>
void sweep(const Obstacles& obstacles, Columns& particles, Rows rows, bool first, Take take) {
  constexpr size_t batch = 128;
  std::array<Move, batch> moves;     // NOLINT(*-member-init)
  std::array<size_t, batch> owners;  // NOLINT(*-member-init)
  std::array<Contact, batch> contacts;
  for (size_t row = rows.begin; row < rows.end;) {
    size_t count = 0;
    for (; row < rows.end && count < batch; ++row) {
      if ((particles.flags()[row] & gone) != 0) continue;
      owners[count] = row;
      contacts[count] = {};
      moves[count++] = move_of(particles, row, first);
    }
    obstacles.sweep(std::span(moves).first(count), std::span(contacts).first(count));
    for (size_t i = 0; i < count; ++i) take(owners[i], contacts[i]);
  }
}

}  // namespace

Collisions::Collisions(const Workshop& workshop, Columns& particles, const Obstacles* obstacles)
    : host_(workshop.host),
      particles_(particles),
      obstacles_(obstacles),
      flying_(workshop.plan.description.attributes.size()),
      struck_(workshop.plan.description.attributes.size()),
      on_hit_(workshop, struck_, Hook::on_hit),
      uniforms_(slot::count) {
  flying_.use(extra::from, extra::count - extra::from);
  struck_.use(extra::normal, 3);
}

uint8_t Collisions::resolve(Rows rows, uint8_t raised, const Journey& journey) {
  if (obstacles_ != nullptr) raised |= flag_obstructed(rows);
  if ((raised & flag::touched) == 0) return raised;

  uint8_t* const flags = particles_.flags();
  for (size_t row = rows.begin; (row = find_flag(flags, row, rows.end, flag::touched)) < rows.end; ++row) {
    flags[row] &= gone;
    if (flags[row] != 0) continue;
    flying_.append(particles_, row);
    homes_.push_back(row);
  }

  for (size_t round = 0; flying_.size() > 0; ++round) {
    const Slots slots = journey.slots(static_cast<Stream>(static_cast<size_t>(Stream::on_hit) + round));
    std::copy(slots.begin(), slots.end(), uniforms_.begin());
    if (obstacles_ != nullptr) find_obstacles(round == 0);
    const uint8_t met = host_.contact(round == 0).run(flying_, {0, flying_.size()}, uniforms_, Pass::Outputs{});
    if ((met & flag::hit) != 0 && host_.stages().variant().on_hit) call_on_hit(slots);
    raised |= land(round + 1 == max_contacts);
  }
  return raised & gone;
}

uint8_t Collisions::flag_obstructed(Rows rows) {
  uint8_t raised = 0;
  sweep(*obstacles_, particles_, rows, true, [&](size_t row, const Contact& contact) {
    if (contact.share <= 1) raised |= particles_.flags()[row] |= flag::touched;
  });
  return raised;
}

void Collisions::find_obstacles(bool first) {
  sweep(*obstacles_, flying_, {0, flying_.size()}, first, [&](size_t row, const Contact& contact) {
    const auto put = [&](size_t which, double value) { flying_.extra(which)[row] = static_cast<float>(value); };
    put(extra::obstacle_share, contact.share);
    for (size_t axis = 0; axis < 3; ++axis) put(extra::normal + axis, contact.normal[axis]);
    put(extra::obstacle_bounce, contact.bounce);
    put(extra::obstacle_friction, contact.friction);
  });
}

void Collisions::call_on_hit(const Slots& slots) {
  uint8_t* const flags = flying_.flags();
  const auto is_struck = [&](size_t row) { return (flags[row] & (flag::hit | gone)) == flag::hit; };
  for (size_t row = 0; row < flying_.size(); ++row) {
    if (is_struck(row)) struck_.append(flying_, row);
  }
  on_hit_.run(Phase::hit, {0, struck_.size()}, slots);
  for (size_t row = 0, next = 0; next < struck_.size(); ++row) {
    if (!is_struck(row)) continue;
    flying_.assign(row, struck_, next);
    flags[row] |= std::exchange(struck_.flags()[next++], 0);
  }
  struck_.truncate(0);
}

/// Sends home the rows that have no further to go, and gives their flags.
uint8_t Collisions::land(bool all) {
  uint8_t raised = 0;
  size_t kept = 0;
  for (size_t row = 0; row < flying_.size(); ++row) {
    const uint8_t flags = std::exchange(flying_.flags()[row], 0);
    if (!all && (flags & (flag::touched | gone)) == flag::touched) {
      flying_.copy(kept, flying_, row);
      homes_[kept++] = homes_[row];
    } else {
      particles_.assign(homes_[row], flying_, row);
      raised |= particles_.flags()[homes_[row]] = flags & gone;
    }
  }
  flying_.truncate(kept);
  homes_.resize(kept);
  return raised;
}

}  // namespace polymote
