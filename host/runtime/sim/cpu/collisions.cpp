#include "runtime/sim/cpu/collisions.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/sim/cpu/flags.hpp"
#include "runtime/sim/cpu/mesh_colliders.hpp"

namespace polymote {
namespace {

constexpr uint8_t gone = flag::dead | flag::lost;

Vector vector_at(const ParticleBuffer& particles, size_t first_array, size_t row) {
  return each_axis([&](size_t axis) -> double { return particles.floats(first_array + axis)[row]; });
}

Vector internal_vector(const ParticleBuffer& particles, size_t first, size_t row) {
  return vector_at(particles, particles.layout().internal_array(first), row);
}

/// The move that a row has made, if it is the `first` of the step; otherwise the rest of its move, after a contact.
Move move_of(const ParticleBuffer& particles, size_t row, bool first, double dt) {
  const auto internal_at = [&](size_t which) { return internal_vector(particles, which, row); };
  const double time = particles.internal(internal::time_left)[row];
  const Vector from = internal_at(internal::from);
  const double start = std::max(1 - time / dt, 0.0);
  if (!first) {
    const Vector support = internal_at(internal::support + surface_column::normal);
    return {from, from + internal_at(internal::move), start, support, {}, extent_of(from)};
  }
  const Vector gain = vector_at(particles, field::vx, row) - internal_at(internal::from_velocity);
  const Vector fall = (gain * 0.5 + internal_at(internal::kick)) * time;
  return {from, vector_at(particles, field::x, row), start, {}, fall, extent_of(from)};
}

Move move_in_world(const Move& move, const Similarity& to_world) {
  return {to_world.to_outer(move.from),
          to_world.to_outer(move.to),
          move.start,
          to_world.vector_to_outer(move.support) * (1 / to_world.scale),
          to_world.vector_to_outer(move.fall),
          move.extent * to_world.scale};
}

Contact contact_in_rows(Contact contact, const Similarity& to_world) {
  contact.normal = to_world.vector_to_inner(contact.normal) * to_world.scale;
  contact.lift /= to_world.scale;
  contact.travel = to_world.vector_to_inner(contact.travel);
  return contact;
}

/// Calls `take(row, contact)` for each row that is `wanted`, and neither dead nor lost.
template <class Wanted, class Take>
void sweep(const EmitterContext& context, ParticleBuffer& particles, Rows rows, bool first, Wanted wanted, Take take) {
  constexpr size_t batch = 128;
  std::array<Move, batch> moves;     // NOLINT(*-member-init)
  std::array<size_t, batch> owners;  // NOLINT(*-member-init)
  std::array<Contact, batch> contacts;
  const Similarity to_world = context.frame.to_world(1);
  const bool converts = to_world != Similarity{};
  const double radius = context.collision_radius() * to_world.scale;
  for (size_t row = rows.begin; row < rows.end;) {
    size_t count = 0;
    for (; row < rows.end && count < batch; ++row) {
      if ((particles.flags()[row] & gone) != 0 || !wanted(row)) continue;
      owners[count] = row;
      contacts[count] = {};
      const Move move = move_of(particles, row, first, context.frame.step().dt);
      moves[count] = converts ? move_in_world(move, to_world) : move;
      moves[count++].radius = radius;
    }
    if (count == 0) break;
    context.obstacles()->sweep(std::span(moves).first(count), std::span(contacts).first(count));
    for (size_t i = 0; i < count; ++i) take(owners[i], converts ? contact_in_rows(contacts[i], to_world) : contacts[i]);
  }
}

constexpr auto every_row = [](size_t /*row*/) { return true; };

/// Builtin::contact_arrive has left in `from` and `move` how a height field lifted each row. This takes back the part
/// of a lift that is beyond a mesh or an obstacle.
void stop_lifts_at_overhangs(const EmitterContext& context, ParticleBuffer& particles, bool has_meshes) {
  const auto lift_of = [&](size_t row) { return internal_vector(particles, internal::move, row); };
  const auto is_lifted = [&](size_t row) { return lift_of(row) != Vector{}; };
  const auto stop = [&](size_t row, const Contact& contact) {
    const Vector lift = lift_of(row);
    if (contact.fraction > 1 || dot(contact.normal, lift) >= 0) return;
    for (size_t axis = 0; axis < 3; ++axis) {
      particles.float_array(field::x + axis)[row] -= static_cast<float>(lift[axis] * (1 - contact.fraction));
      particles.internal(internal::move + axis)[row] = static_cast<float>(lift[axis] * contact.fraction);
    }
  };
  if (has_meshes) {
    const MeshColliders meshes(context);
    for (size_t row = 0; row < particles.size(); ++row) {
      if (!is_lifted(row)) continue;
      const Vector from = internal_vector(particles, internal::from, row);
      const Vector velocity = internal_vector(particles, internal::collider_velocity, row);
      const double time = particles.internal(internal::time_left)[row];
      stop(row, meshes.sweep(from, from + lift_of(row) + velocity * time, velocity, time));
    }
  }
  if (context.obstacles() != nullptr) sweep(context, particles, {0, particles.size()}, false, is_lifted, stop);
}

}  // namespace

Collisions::Collisions(EmitterContext& context, ParticleBuffer& particles, Callbacks& callbacks)
    : context_(context),
      particles_(particles),
      callbacks_(callbacks),
      has_meshes_(context.compiled.description.has_collider(Collider::Type::mesh)),
      active_(context.builtin->layouts().contacts, context.compiled.rows),
      source_rows_(&context.compiled.rows),
      chosen_rows_(&context.compiled.rows),
      partner_rows_(&context.compiled.rows),
      hits_(context.builtin->layouts().hits, context.compiled.rows) {}

void Collisions::set_layouts(const RowLayouts& layouts) {
  active_.set_layout(layouts.contacts);
  hits_.set_layout(layouts.hits);
}

void Collisions::clear() {
  active_.clear();
  hits_.clear();
  for (auto* rows : {&source_rows_, &chosen_rows_, &partner_rows_}) {
    rows->clear();
    rows->shrink_to_fit();
  }
}

// The buffers hold rows only while it waits for the calling thread, so they show where to go on from.
bool Collisions::resolve(Phase phase, Rows rows, uint8_t& raised, Launcher& launcher) {
  if (active_.size() == 0) {
    if (context_.obstacles() != nullptr) {
      if (!launcher.on_calling_thread()) return false;
      raised |= flag_obstructed(rows);
    }
    are_newborn_ = phase == Phase::first_update;
    if (has_meshes_) raised |= flag_at_meshes(rows);
    if ((raised & flag::touched) == 0) return true;
    take_touched(rows);
  }
  for (; active_.size() > 0; ++round_) {
    if (hits_.size() == 0) arrive(launcher);
    if (hits_.size() > 0 && !call_on_hit(launcher)) return false;
    raised |= write_back(round_ + 1 == max_sweeps);
    if (active_.size() > 0) run(Builtin::contact_depart, launcher);
  }
  raised &= gone;
  return true;
}

void Collisions::take_touched(Rows rows) {
  round_ = 0;
  uint8_t* const flags = particles_.flags();
  for_each_flagged(flags, rows.begin, rows.end, flag::touched, [&](size_t row) {
    flags[row] &= gone;
    if (flags[row] == 0) source_rows_.push_back(static_cast<uint32_t>(row));
  });
  active_.append(particles_, source_rows_);
}

/// Takes each active row to its next contact, and copies those that need `on_hit`.
void Collisions::arrive(Launcher& launcher) {
  if (round_ == 0 && has_meshes_) begin_among_meshes();
  if (round_ == 0) run(Builtin::contact_begin, launcher);
  if (has_meshes_) find_meshes();
  if (context_.obstacles() != nullptr) find_obstacles();
  const uint8_t raised = run(Builtin::contact_arrive, launcher);
  if ((has_meshes_ || context_.obstacles() != nullptr) &&
      context_.compiled.description.has_collider(Collider::Type::heightfield)) {
    stop_lifts_at_overhangs(context_, active_, has_meshes_);
  }
  if ((raised & flag::hit) == 0 || !context_.defines(Hook::on_hit)) return;
  chosen_rows_.clear();
  for (uint32_t row = 0; row < active_.size(); ++row) {
    if (is_hit(row)) chosen_rows_.push_back(row);
  }
  hits_.append(active_, chosen_rows_);
}

uint8_t Collisions::run(Builtin kernel, Launcher& launcher) {
  return launcher.run(context_.builtin->get(kernel), active_, {0, active_.size()}, context_.frame, stream());
}

uint8_t Collisions::flag_obstructed(Rows rows) {
  uint8_t raised = 0;
  sweep(context_, particles_, rows, true, every_row, [&](size_t row, const Contact& contact) {
    if (contact.fraction <= 1) raised |= particles_.flags()[row] |= flag::touched;
  });
  return raised;
}

void Collisions::find_obstacles() {
  sweep(context_, active_, {0, active_.size()}, round_ == 0, every_row, [&](size_t row, const Contact& contact) {
    if (!has_meshes_ || contact.fraction < active_.internal(internal::obstacle_fraction)[row])
      store_contact(row, contact);
  });
}

[[gnu::flatten]] uint8_t Collisions::flag_at_meshes(Rows rows) {
  const MeshColliders meshes(context_);
  const float* const times = particles_.internal(internal::time_left);
  const size_t from_array = particles_.layout().internal_array(internal::from);
  uint8_t raised = 0;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    if ((particles_.flags()[row] & (gone | flag::touched)) != 0) continue;
    const Vector from = vector_at(particles_, from_array, row), to = vector_at(particles_, field::x, row);
    if (meshes.sweep(from, to, meshes.velocity_at(from, times[row]), times[row]).fraction <= 1 ||
        (!are_newborn_ && meshes.push_at(from) != Vector{})) {
      raised |= particles_.flags()[row] |= flag::touched;
    }
  }
  return raised;
}

/// Fills the columns that Builtin::contact_begin reads.
void Collisions::begin_among_meshes() {
  const MeshColliders meshes(context_);
  for (size_t row = 0; row < active_.size(); ++row) {
    const Vector from = internal_vector(active_, internal::from, row);
    const Vector push = are_newborn_ ? Vector{} : meshes.push_at(from);
    const Vector velocity = meshes.velocity_at(from + push, active_.internal(internal::time_left)[row]);
    for (size_t axis = 0; axis < 3; ++axis) {
      active_.internal(internal::move + axis)[row] = static_cast<float>(push[axis]);
      active_.internal(internal::collider_velocity + axis)[row] = static_cast<float>(velocity[axis]);
    }
  }
}

[[gnu::flatten]] void Collisions::find_meshes() {
  const MeshColliders meshes(context_);
  for (size_t row = 0; row < active_.size(); ++row) {
    const Vector from = internal_vector(active_, internal::from, row);
    store_contact(row, meshes.sweep(from, from + internal_vector(active_, internal::move, row),
                                    internal_vector(active_, internal::collider_velocity, row),
                                    active_.internal(internal::time_left)[row]));
  }
}

void Collisions::store_contact(size_t row, const Contact& contact) {
  const auto put = [&](size_t which, double value) { active_.internal(which)[row] = static_cast<float>(value); };
  put(internal::obstacle_fraction, contact.fraction);
  if (contact.fraction > 1) return;
  if (std::exchange(last_friction_, contact.friction) != contact.friction) sliding_ = sliding_friction(last_friction_);
  for (size_t axis = 0; axis < 3; ++axis) {
    put(internal::normal + axis, contact.normal[axis]);
    put(internal::surface + surface_column::velocity + axis, contact.travel[axis] / context_.frame.step().dt);
  }
  put(internal::surface + surface_column::friction_rate, sliding_.rate);
  put(internal::surface + surface_column::pace, sliding_.pace);
  put(internal::obstacle_lift, contact.lift);
  put(internal::obstacle_bounce, contact.bounce);
  put(internal::obstacle_friction, contact.friction);
}

bool Collisions::call_on_hit(Launcher& launcher) {
  uint8_t raised = 0;
  if (!callbacks_.run(Phase::hit, hits_, {0, hits_.size()}, stream(), launcher, raised)) return false;
  partner_rows_.resize(hits_.size());
  std::iota(partner_rows_.begin(), partner_rows_.end(), 0);
  active_.assign(chosen_rows_, hits_, partner_rows_);
  for (const uint32_t hit : partner_rows_) {
    const uint8_t flags = std::exchange(hits_.flags()[hit], 0);
    active_.flags()[chosen_rows_[hit]] |= flags & static_cast<uint8_t>(~flag::jumped);
    if ((flags & flag::dead) != 0 && context_.defines(Hook::on_death)) context_.queue->note_killing_hit(hits_, hit);
    if ((flags & flag::jumped) != 0) particles_.restart_path(source_rows_[chosen_rows_[hit]], hits_, hit);
  }
  hits_.truncate(0);
  return true;
}

/// Copies the rows that have finished moving back to `particles_`, and gives their flags.
uint8_t Collisions::write_back(bool all) {
  uint8_t raised = 0;
  const bool reads_the_dead = context_.defines(Hook::on_death) || !context_.compiled.description.children.empty();
  const auto goes_on = [&](size_t row) {
    return !all && (active_.flags()[row] & (flag::touched | gone)) == flag::touched;
  };
  chosen_rows_.clear();
  partner_rows_.clear();
  for (uint32_t row = 0; row < active_.size(); ++row) {
    if (goes_on(row)) continue;
    const uint8_t flags = particles_.flags()[source_rows_[row]] = active_.flags()[row] & gone;
    raised |= flags;
    if (flags != 0 && !reads_the_dead) continue;
    chosen_rows_.push_back(row);
    partner_rows_.push_back(source_rows_[row]);
  }
  particles_.assign(partner_rows_, active_, chosen_rows_);

  chosen_rows_.clear();
  for (uint32_t row = 0; row < active_.size(); ++row) {
    if (!goes_on(row)) continue;
    source_rows_[chosen_rows_.size()] = source_rows_[row];
    chosen_rows_.push_back(row);
  }
  std::fill_n(active_.flags(), active_.size(), 0);
  active_.keep(chosen_rows_);
  source_rows_.resize(chosen_rows_.size());
  return raised;
}

}  // namespace polymote
