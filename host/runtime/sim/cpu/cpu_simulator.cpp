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

/// Filling a row writes a cache line in every column, most of them cold. So this asks for those of the next flagged row
/// from `from` on, and gives the row after it.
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

CpuSimulator::CpuSimulator(const Context& given)
    : ParticleSimulator(given),
      builtin_(given.compiled.passes({given.integrate, defines(Hook::on_hit), given.obstacles != nullptr})),
      particles_(given.compiled.description.attributes.size()),
      init_(executor_context(), particles_, Hook::init),
      update_(executor_context(), particles_, Hook::update) {
  const CompiledEmitter& compiled = context.compiled;
  if (Trails::wanted(compiled.description)) {
    trails_.emplace(compiled.description, context.capacity, compiled.effect.steps_per_second);
    particles_.use(internal::trail, 1);
  }
  if (context.interpolate || trails_) particles_.use(internal::previous, interpolated_fields.size());
  if (builtin_.builder().collides()) particles_.use(internal::from, internal::time_left - internal::from);
  if (builtin_.builder().defers_contacts()) {
    particles_.use(internal::time_left,
                   (compiled.description.attractors.empty() ? internal::pull : internal::move) - internal::time_left);
    collisions_ = std::make_unique<Collisions>(executor_context(), particles_, context.obstacles);
  }
  if (defines(Hook::on_death)) deaths_ = std::make_unique<DeathQueue>(executor_context());
  reserve(particles_, context.capacity);
}

void CpuSimulator::advance() {
  particles_.save_previous(0);
  move(Phase::update, 0);
}

void CpuSimulator::spawn(Spawner& births) {
  const Rows rows = admit(births, particles_, room());
  if (rows.empty()) return;
  set_start_values(rows);
  const bool places = context.frame.needs_placing();
  if (places) context.frame.fill_placing(uniforms_);
  initialise(rows, context.frame.slots(RngStream::init), places ? &builtin_.place_in_world() : nullptr);
  move(Phase::first_update, rows.begin);
}

void CpuSimulator::run_on_death() {
  if (!deaths_ || deaths_->empty()) return;
  const Stopwatch watch = context.profile.time(Hook::on_death);
  deaths_->run_on_death(context.frame.slots(RngStream::on_death));
}

void CpuSimulator::spawn_children(std::span<const SpawnEvent> spawn_events) {
  const Rows rows = admit(spawn_events, particles_, room());
  set_start_values(rows);
  inherit(spawn_events, particles_, rows);
  context.frame.fill_placing_for_children(uniforms_);
  initialise(rows, context.frame.slots_for_children(RngStream::init), &builtin_.place_at_parent());
}

void CpuSimulator::end_step() {
  if (context.frame.wraps_angles()) {
    const Slots slots = context.frame.slots(RngStream::update);
    uniforms_.assign(slots.begin(), slots.end());
    builtin_.wrap_angles().run(particles_, {0, particles_.size()}, uniforms_, context.compiled.runtime.threads);
  }
  if (trails_) trails_->record(particles_, context.frame.step());
}

void CpuSimulator::set_start_values(Rows rows) {
  const Stopwatch watch = context.profile.time(Hook::init);
  first_unfinished_ = rows.begin;
  if (trails_) std::fill_n(particles_.trail_slots().data() + rows.begin, rows.size(), 0);
  const Slots slots = context.frame.slots(RngStream::start_values);
  uniforms_.assign(slots.begin(), slots.end());
  builtin_.start_values().run(particles_, rows, uniforms_, context.compiled.runtime.threads);
}

void CpuSimulator::initialise(Rows rows, const Slots& slots, const CompiledKernel* placing) {
  const Stopwatch watch = context.profile.time(Hook::init);
  uint8_t raised = init_.run(Phase::init, rows, slots);
  if (placing != nullptr) raised |= placing->run(particles_, rows, uniforms_, context.compiled.runtime.threads);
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
  builtin_.start_values();
  builtin_.place_in_world();
  builtin_.place_at_parent();
  builtin_.wrap_angles();
  init_.compile_ahead(Phase::init);
  update_.compile_ahead(Phase::first_update);
  update_.compile_ahead(Phase::update);
  if (deaths_) deaths_->on_death().compile_ahead(Phase::death);
  if (!collisions_) return;
  for (const ContactPass pass : {ContactPass::begin, ContactPass::arrive, ContactPass::depart}) builtin_.contact(pass);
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
