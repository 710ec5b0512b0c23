#include "runtime/sim/cpu/cpu_simulator.hpp"

#include <cmath>

#include "runtime/platform/processor.hpp"
#include "runtime/sim/cpu/flags.hpp"

namespace polymote {
namespace {

bool has_finite_position(const ParticleBuffer& particles, size_t row) {
  return std::isfinite(particles.floats(field::x)[row]) && std::isfinite(particles.floats(field::y)[row]) &&
         std::isfinite(particles.floats(field::z)[row]);
}

/// Removing a row writes a cache line in every column, most of them cold. So this prefetches those of the next flagged
/// row from `from` on, and gives the row after it.
size_t prefetch_flagged(ParticleBuffer& particles, size_t from) {
  const size_t row = find_flag(particles.flags(), from, particles.size());
  if (row >= particles.size()) return row;
  for (size_t array = 0; array < particles.internal_array(0); ++array) prefetch_for_write(particles.at(array, row));
  for (size_t which = 0; which < internal::lasting_count; ++which) {
    if (particles.has(which)) prefetch_for_write(particles.internal(which) + row);
  }
  return row + 1;
}

}  // namespace

CpuSimulator::CpuSimulator(const EmitterContext& given)
    : ParticleSimulator(given),
      particles_(given.compiled.description.attributes.size()),
      init_(context, particles_, Hook::init),
      update_(context, particles_, Hook::update) {
  const EmitterDescription& emitter = context.compiled.description;
  if (emitter.look.trail) {
    trails_.emplace(emitter, context.capacity, context.compiled.effect.steps_per_second);
    particles_.use(internal::trail, 1);
  }
  if (context.interpolate || trails_) particles_.use(internal::previous, interpolated_fields.size());
  if (builtin_.builder().collides()) particles_.use(internal::from, internal::time_left - internal::from);
  if (builtin_.builder().defers_contacts()) {
    particles_.use(internal::time_left,
                   (emitter.attractors.empty() ? internal::pull : internal::move) - internal::time_left);
    collisions_ = std::make_unique<Collisions>(context, particles_);
  }
  if (defines(Hook::on_death)) deaths_ = std::make_unique<DeathQueue>(context);
  reserve(particles_, context.capacity);
}

uint8_t CpuSimulator::run(Builtin kernel, Rows rows) {
  return builtin_.get(kernel).run(particles_, rows, uniforms_, context.compiled.runtime.threads);
}

void CpuSimulator::advance() {
  particles_.save_previous(0);
  move(Phase::update, 0);
}

void CpuSimulator::run_on_death() {
  if (!deaths_ || deaths_->empty()) return;
  const Stopwatch watch = context.profile.time(Hook::on_death);
  deaths_->run_on_death(context.frame.slots(RngStream::on_death));
}

void CpuSimulator::end_step() {
  if (context.frame.wraps_angles()) {
    set_uniforms(RngStream::update);
    run(Builtin::wrap_angles, {0, particles_.size()});
  }
  if (trails_) trails_->record(particles_, context.frame.step());
}

void CpuSimulator::set_start_values(Rows rows) {
  const Stopwatch watch = context.profile.time(Hook::init);
  first_unfinished_ = rows.begin;
  if (trails_) std::fill_n(particles_.trail_slots().data() + rows.begin, rows.size(), 0);
  set_uniforms(RngStream::start_values);
  run(Builtin::start_values, rows);
}

void CpuSimulator::initialise(Rows rows, const Slots& slots, std::optional<Builtin> placing) {
  const Stopwatch watch = context.profile.time(Hook::init);
  uint8_t raised = init_.run(Phase::init, rows, slots);
  if (placing) raised |= run(*placing, rows);
  if (raised != 0) remove_flagged(rows.begin);
  particles_.save_previous(rows.begin);
  first_unfinished_ = SIZE_MAX;
}

void CpuSimulator::move(Phase phase, size_t first_row) {
  const Rows rows{first_row, particles_.size()};
  if (rows.empty()) return;
  Stopwatch watch = context.profile.time(Hook::update);
  uint8_t raised = update_.run(phase, rows, context.frame.slots(RngStream::update));
  if (collisions_) {
    if (builtin_.builder().variant().on_hit) watch = context.profile.time(Hook::on_hit);
    raised = collisions_->resolve(rows, raised, context.frame);
  }
  watch = Stopwatch(nullptr);
  if (raised != 0) remove_flagged(first_row);
}

void CpuSimulator::remove_flagged(size_t first_row) {
  const uint8_t* const flags = particles_.flags();
  size_t ahead = first_row;
  for (int lead = 0; lead < 4; ++lead) ahead = prefetch_flagged(particles_, ahead);
  for (size_t row = first_row; (row = find_flag(flags, row, particles_.size())) < particles_.size();) {
    ahead = prefetch_flagged(particles_, ahead);
    if ((flags[row] & flag::dead) == 0 || (deaths_ && !has_finite_position(particles_, row))) {
      if (totals.lost++ == 0) warn_of_loss(particles_.ids()[row]);
    } else if (deaths_) {
      deaths_->add(particles_, row);
    }
    particles_.remove(row);
  }
}

void CpuSimulator::clear() {
  std::fill_n(particles_.flags(), particles_.size(), 0);  // a failed step may have left some raised
  particles_.truncate(0);
  if (deaths_) deaths_->dead().truncate(0);
  if (trails_) trails_->clear();
}

void CpuSimulator::compile_ahead() {
  for (const Builtin kernel :
       {Builtin::start_values, Builtin::place_in_world, Builtin::place_at_parent, Builtin::wrap_angles})
    builtin_.get(kernel);
  init_.compile_ahead(Phase::init);
  update_.compile_ahead(Phase::first_update);
  update_.compile_ahead(Phase::update);
  if (deaths_) deaths_->on_death().compile_ahead(Phase::death);
  if (!collisions_) return;
  for (const Builtin kernel : {Builtin::contact_begin, Builtin::contact_arrive, Builtin::contact_depart})
    builtin_.get(kernel);
  if (builtin_.builder().variant().on_hit) collisions_->on_hit().compile_ahead(Phase::hit);
}

std::vector<Executor*> CpuSimulator::executors() {
  std::vector<Executor*> all{&init_, &update_};
  if (collisions_) all.push_back(&collisions_->on_hit());
  if (deaths_) all.push_back(&deaths_->on_death());
  return all;
}

void CpuSimulator::add_callbacks(std::vector<CallbackStatus>& statuses) {
  for (Executor* const executor : executors()) {
    if (auto status = executor->status()) statuses.push_back(std::move(*status));
  }
}

std::string CpuSimulator::dump_ir() {
  std::string text;
  for (Executor* const executor : executors()) text += executor->dump_ir();
  return text;
}

void CpuSimulator::migrate_from(const Contents& earlier, const EmitterDescription& before) {
  totals = earlier.totals;
  copy_rows(particles_, earlier.particles, before, earlier.initialised);
  if (trails_ && earlier.trails != nullptr && trails_->slice_count() == earlier.trails->slice_count()) {
    *trails_ = *earlier.trails;
    std::copy_n(earlier.particles.trail_slots().begin(), earlier.initialised, particles_.trail_slots().begin());
  } else if (trails_) {
    std::ranges::fill(particles_.trail_slots(), 0);
  }
  if (deaths_ && earlier.dead != nullptr) {
    copy_rows(deaths_->dead(), *earlier.dead, before, earlier.dead->size());
  }
}

bool CpuSimulator::empty() const {
  return particles_.size() == 0 && (!deaths_ || deaths_->empty()) && (!trails_ || trails_->empty());
}

ParticleSimulator::Contents CpuSimulator::contents(Readback /*detail*/) const {
  return {.particles = particles_,
          .alive = particles_.size(),
          .initialised = std::min(particles_.size(), first_unfinished_),
          .totals = totals,
          .trails = trails_ ? &*trails_ : nullptr,
          .dead = deaths_ ? &deaths_->dead() : nullptr};
}

}  // namespace polymote
