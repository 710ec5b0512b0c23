#include "runtime/sim/cpu/collisions.hpp"

#include <algorithm>
#include <utility>

#include "runtime/compiler/ir/scalar.hpp"
#include "runtime/sim/cpu/flags.hpp"
#include "runtime/sim/kernels/friction.hpp"

namespace polymote {
namespace {

constexpr uint8_t gone = flag::dead | flag::lost;

Vector vector_at(const ParticleBuffer& particles, size_t first_array, size_t row) {
  return each_axis([&](size_t axis) -> double { return particles.floats(first_array + axis)[row]; });
}

/// The move that a row has made, if it is the `first` of the step; otherwise the rest of its move, after a contact.
Move move_of(const ParticleBuffer& particles, size_t row, bool first, double dt) {
  const auto internal_at = [&](size_t which) { return vector_at(particles, particles.internal_array(which), row); };
  const double time = particles.floats(particles.internal_array(internal::time_left))[row];
  const Vector from = internal_at(internal::from);
  const double start = std::max(1 - time / dt, 0.0);
  if (!first)
    return {from, from + internal_at(internal::move), start, internal_at(internal::support + surface_column::normal)};
  const Vector gain = vector_at(particles, field::vx, row) - internal_at(internal::from_velocity);
  return {from, vector_at(particles, field::x, row), start, {}, (gain * 0.5 + internal_at(internal::kick)) * time};
}

/// Calls `take(row, contact)` for each row that is neither dead nor lost.
template <class Take>
void sweep(const Obstacles& obstacles, ParticleBuffer& particles, Rows rows, bool first, double dt, Take take) {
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
      moves[count++] = move_of(particles, row, first, dt);
    }
    obstacles.sweep(std::span(moves).first(count), std::span(contacts).first(count));
    for (size_t i = 0; i < count; ++i) take(owners[i], contacts[i]);
  }
}

}  // namespace

Collisions::Collisions(const EmitterContext& context, ParticleBuffer& particles)
    : builtin_(context.builtin),
      particles_(particles),
      obstacles_(context.obstacles),
      active_(context.compiled.description.attributes.size()),
      hits_(context.compiled.description.attributes.size()),
      on_hit_(context, hits_, Hook::on_hit),
      uniforms_(contact_slot::count) {
  active_.use(internal::from, internal::count - internal::from);
  hits_.use(internal::normal, 3);
}

uint8_t Collisions::resolve(Rows rows, uint8_t raised, const EmitterFrame& frame) {
  if (obstacles_ != nullptr) raised |= flag_obstructed(rows, frame.step().dt);
  if ((raised & flag::touched) == 0) return raised;

  uint8_t* const flags = particles_.flags();
  for (size_t row = rows.begin; (row = find_flag(flags, row, rows.end, flag::touched)) < rows.end; ++row) {
    flags[row] &= gone;
    if (flags[row] != 0) continue;
    active_.append(particles_, row);
    source_rows_.push_back(row);
  }

  for (size_t round = 0; active_.size() > 0; ++round) {
    const Slots slots = frame.slots(static_cast<RngStream>(static_cast<size_t>(RngStream::on_hit) + round));
    std::copy(slots.begin(), slots.end(), uniforms_.begin());
    uniforms_[contact_slot::round] = compiler::bits_of(static_cast<double>(round + 1));
    if (round == 0) run(Builtin::contact_begin);
    if (obstacles_ != nullptr) find_obstacles(round == 0, frame.step().dt);
    if ((run(Builtin::contact_arrive) & flag::hit) != 0 && builtin_.builder().variant().on_hit) call_on_hit(slots);
    raised |= write_back(round + 1 == max_sweeps);
    if (active_.size() > 0) run(Builtin::contact_depart);
  }
  return raised & gone;
}

uint8_t Collisions::run(Builtin kernel) {
  return builtin_.get(kernel).run(active_, {0, active_.size()}, uniforms_, CompiledKernel::Outputs{});
}

uint8_t Collisions::flag_obstructed(Rows rows, double dt) {
  uint8_t raised = 0;
  sweep(*obstacles_, particles_, rows, true, dt, [&](size_t row, const Contact& contact) {
    if (contact.fraction <= 1) raised |= particles_.flags()[row] |= flag::touched;
  });
  return raised;
}

void Collisions::find_obstacles(bool first, double dt) {
  double friction = 0;
  SlidingFriction sliding;
  sweep(*obstacles_, active_, {0, active_.size()}, first, dt, [&](size_t row, const Contact& contact) {
    const auto put = [&](size_t which, double value) { active_.internal(which)[row] = static_cast<float>(value); };
    put(internal::obstacle_fraction, contact.fraction);
    if (contact.fraction > 1) return;
    if (std::exchange(friction, contact.friction) != contact.friction) sliding = sliding_friction(friction);
    for (size_t axis = 0; axis < 3; ++axis) {
      put(internal::normal + axis, contact.normal[axis]);
      put(internal::surface + surface_column::velocity + axis, contact.travel[axis] / dt);
    }
    put(internal::surface + surface_column::friction_rate, sliding.rate);
    put(internal::surface + surface_column::pace, sliding.pace);
    put(internal::obstacle_lift, contact.lift);
    put(internal::obstacle_bounce, contact.bounce);
    put(internal::obstacle_friction, contact.friction);
  });
}

void Collisions::call_on_hit(const Slots& slots) {
  uint8_t* const flags = active_.flags();
  const auto is_hit = [&](size_t row) { return (flags[row] & (flag::hit | gone)) == flag::hit; };
  for (size_t row = 0; row < active_.size(); ++row) {
    if (is_hit(row)) hits_.append(active_, row);
  }
  on_hit_.run(Phase::hit, {0, hits_.size()}, slots);
  for (size_t row = 0, next = 0; next < hits_.size(); ++row) {
    if (!is_hit(row)) continue;
    active_.assign(row, hits_, next);
    flags[row] |= std::exchange(hits_.flags()[next++], 0);
  }
  hits_.truncate(0);
}

/// Copies the rows that have finished moving back to `particles_`, and gives their flags.
uint8_t Collisions::write_back(bool all) {
  uint8_t raised = 0;
  size_t kept = 0;
  for (size_t row = 0; row < active_.size(); ++row) {
    const uint8_t flags = std::exchange(active_.flags()[row], 0);
    if (!all && (flags & (flag::touched | gone)) == flag::touched) {
      if (kept != row) active_.copy(kept, active_, row);
      source_rows_[kept++] = source_rows_[row];
    } else {
      particles_.assign(source_rows_[row], active_, row);
      raised |= particles_.flags()[source_rows_[row]] = flags & gone;
    }
  }
  active_.truncate(kept);
  source_rows_.resize(kept);
  return raised;
}

}  // namespace polymote
