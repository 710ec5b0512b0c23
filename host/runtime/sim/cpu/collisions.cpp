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

/// The move that a row has made, if it is the `first` of the step; or the one that it has left to make.
Move move_of(const ParticleBuffer& particles, size_t row, bool first, double dt) {
  const auto extra_at = [&](size_t which) { return vector_at(particles, particles.internal_array(which), row); };
  const double time = particles.floats(particles.internal_array(internal::time_left))[row];
  const Vector from = extra_at(internal::from);
  const double start = std::max(1 - time / dt, 0.0);
  if (!first)
    return {from, from + extra_at(internal::move), start, extra_at(internal::support + surface_column::normal)};
  const Vector gain = vector_at(particles, field::vx, row) - extra_at(internal::from_velocity);
  return {from, vector_at(particles, field::x, row), start, {}, (gain * 0.5 + extra_at(internal::kick)) * time};
}

/// Calls `take(row, contact)` for each row that is not gone.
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

Collisions::Collisions(const ExecutorContext& executor_context, ParticleBuffer& particles, const Obstacles* obstacles)
    : builtin_(executor_context.builtin),
      particles_(particles),
      obstacles_(obstacles),
      flying_(executor_context.compiled.description.attributes.size()),
      struck_(executor_context.compiled.description.attributes.size()),
      on_hit_(executor_context, struck_, Hook::on_hit),
      uniforms_(contact_slot::count) {
  flying_.use(internal::from, internal::count - internal::from);
  struck_.use(internal::normal, 3);
}

uint8_t Collisions::resolve(Rows rows, uint8_t raised, const EmitterFrame& frame) {
  if (obstacles_ != nullptr) raised |= flag_obstructed(rows, frame.step().dt);
  if ((raised & flag::touched) == 0) return raised;

  uint8_t* const flags = particles_.flags();
  for (size_t row = rows.begin; (row = find_flag(flags, row, rows.end, flag::touched)) < rows.end; ++row) {
    flags[row] &= gone;
    if (flags[row] != 0) continue;
    flying_.append(particles_, row);
    homes_.push_back(row);
  }

  for (size_t round = 0; flying_.size() > 0; ++round) {
    const Slots slots = frame.slots(static_cast<RngStream>(static_cast<size_t>(RngStream::on_hit) + round));
    std::copy(slots.begin(), slots.end(), uniforms_.begin());
    uniforms_[contact_slot::round] = compiler::bits_of(static_cast<double>(round + 1));
    if (round == 0) run(ContactPass::begin);
    if (obstacles_ != nullptr) find_obstacles(round == 0, frame.step().dt);
    if ((run(ContactPass::arrive) & flag::hit) != 0 && builtin_.builder().variant().on_hit) call_on_hit(slots);
    raised |= land(round + 1 == max_sweeps);
    if (flying_.size() > 0) run(ContactPass::depart);
  }
  return raised & gone;
}

uint8_t Collisions::run(ContactPass pass) {
  return builtin_.contact(pass).run(flying_, {0, flying_.size()}, uniforms_, CompiledKernel::Outputs{});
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
  sweep(*obstacles_, flying_, {0, flying_.size()}, first, dt, [&](size_t row, const Contact& contact) {
    const auto put = [&](size_t which, double value) { flying_.internal(which)[row] = static_cast<float>(value); };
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
      if (kept != row) flying_.copy(kept, flying_, row);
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
