#include "runtime/sim/cpu/cpu_simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "runtime/sim/cpu/flags.hpp"
#include "runtime/sim/neighbours/neighbourhood.hpp"

namespace polymote {
namespace {

constexpr uint64_t steps_between_shrinking = 64;
constexpr size_t few_rows = 256;  // among these, so few die in a step that removing each alone is faster

bool has_finite_position(const ParticleBuffer& particles, size_t row) {
  return std::isfinite(particles.floats(field::x)[row]) && std::isfinite(particles.floats(field::y)[row]) &&
         std::isfinite(particles.floats(field::z)[row]);
}

}  // namespace

CpuSimulator::CpuSimulator(EmitterContext& given)
    : ParticleSimulator(given),
      has_children_(!given.compiled.description.children.empty()),
      particles_(given.builtin->layouts().live, given.compiled.rows),
      callbacks_(given) {
  CompiledEmitter& compiled = context.compiled;
  BlockPool& memory = compiled.rows;
  if (compiled.description.look.trail) {
    trails_ =
        make_pooled<Trails>(memory, compiled.description, context.capacity(), compiled.effect.steps_per_second, memory);
  }
  if (given.builtin->builder().defers_contacts())
    collisions_ = make_pooled<Collisions>(memory, context, particles_, callbacks_);
  if (given.defines(Hook::on_death)) deaths_ = make_pooled<DeathQueue>(memory, context);
}

uint8_t CpuSimulator::run(Builtin kernel, Rows rows, RngStream stream, Launcher& launcher) {
  return launcher.run(context.builtin->get(kernel), particles_, rows, context.frame, stream);
}

// A failed emitter keeps its rows for a reload, but they no longer move or expire.
void CpuSimulator::capture_neighbours(const CpuSimulator& source, bool source_has_failed, Launcher& launcher) {
  const Stopwatch watch = context.time(Hook::update);
  const ParticleBuffer none(source.particles_.layout(), context.compiled.rows);
  const ParticleBuffer& searched = source_has_failed ? none : source.particles_;
  callbacks_.neighbourhood()->capture(searched, source.context.frame, particles_, launcher);
}

bool CpuSimulator::run_on_death(Launcher& launcher) {
  if (!deaths_ || deaths_->empty()) return true;
  const Stopwatch watch = context.time(Hook::on_death);
  if (!deaths_->run_on_death(callbacks_, launcher)) return false;
  context.queue->forget_killing_hits();
  return true;
}

void CpuSimulator::end_step(Launcher& launcher) {
  if (context.frame.wraps_angles() && particles_.size() > 0)
    run(Builtin::wrap_angles, {0, particles_.size()}, RngStream::update, launcher);
  if (trails_) trails_->record(particles_, context.frame.step(), context.builtin->builder().fields().changing);
  note_lingering();

  const bool shrinks = (context.frame.step().index + 1) % steps_between_shrinking == 0;
  if (particles_.size() == 0) {
    particles_.clear();
    if (Neighbourhood* const neighbourhood = callbacks_.neighbourhood()) neighbourhood->clear();
  } else if (shrinks) {
    particles_.shrink();
  }
  if (particles_.size() == 0 || shrinks) {
    if (collisions_) collisions_->clear();
    if (deaths_ && deaths_->empty()) deaths_->clear();
  }
}

void CpuSimulator::note_lingering() { lingers_ = (deaths_ && !deaths_->empty()) || (trails_ && !trails_->empty()); }

void CpuSimulator::set_start_values(Rows rows, Launcher& launcher) {
  const Stopwatch watch = context.time(Hook::init);
  if (trails_) std::fill_n(particles_.trail_slots().data() + rows.begin, rows.size(), 0);
  for (size_t which = internal::child_wait; has_children_ && which < internal::lasting_count && particles_.has(which);
       ++which)
    std::fill_n(particles_.internal(which) + rows.begin, rows.size(), 0.0F);
  run(Builtin::start_values, rows, RngStream::start_values, launcher);
}

bool CpuSimulator::initialise(size_t first_row, std::optional<Builtin> placing, Launcher& launcher) {
  const Stopwatch watch = context.time(Hook::init);
  const Rows rows{first_row, particles_.size()};
  if (!callbacks_.run(Phase::init, particles_, rows, RngStream::init, launcher, raised_)) return false;
  if (placing) raised_ |= run(*placing, rows, RngStream::init, launcher);
  // Children have no first update to do this.
  if (placing == Builtin::place_at_parent) run(Builtin::save_previous, rows, RngStream::init, launcher);
  if (std::exchange(raised_, 0) != 0) remove_flagged(first_row);
  return true;
}

bool CpuSimulator::move(Phase phase, size_t first_row, Launcher& launcher) {
  const Rows rows{first_row, particles_.size()};
  if (rows.empty()) return true;
  if (!moved_) {
    const Stopwatch watch = context.time(Hook::update);
    if (!callbacks_.run(phase, particles_, rows, RngStream::update, launcher, raised_)) return false;
  }
  if (collisions_) {
    const Stopwatch watch = context.time(context.defines(Hook::on_hit) ? Hook::on_hit : Hook::update);
    moved_ = !collisions_->resolve(phase, rows, raised_, launcher);
    if (moved_) return false;
  }
  if (has_children_) context.queue->add_children(particles_, rows);
  if (std::exchange(raised_, 0) != 0) remove_flagged(first_row);
  return true;
}

bool CpuSimulator::gets_on_death(size_t row) {
  const bool is_lost =
      (particles_.flags()[row] & flag::dead) == 0 || (deaths_ && !has_finite_position(particles_, row));
  if (is_lost && totals.lost++ == 0) warn_of_loss(particles_.ids()[row]);
  return deaths_ && !is_lost;
}

void CpuSimulator::remove_flagged(size_t first_row) {
  if (deaths_ || particles_.size() - first_row > few_rows) return remove_flagged_in_batches(first_row);
  const uint8_t* const flags = particles_.flags();
  for (size_t row = first_row; (row = find_flag(flags, row, particles_.size())) < particles_.size();) {
    gets_on_death(row);
    particles_.remove(row);
  }
}

// The rows end in the order that `ParticleBuffer::remove` would give them: the last row that lives fills each hole.
void CpuSimulator::remove_flagged_in_batches(size_t first_row) {
  constexpr size_t batch = 128;
  std::array<uint32_t, batch> holes, fillers, dead;  // NOLINT(*-member-init)
  size_t hole_count = 0, dead_count = 0;
  const auto flush = [&] {
    if (dead_count > 0) deaths_->add(particles_, {dead.data(), std::exchange(dead_count, 0)});
    particles_.replace({holes.data(), hole_count}, {fillers.data(), hole_count});
    hole_count = 0;
  };
  uint8_t* const flags = particles_.flags();
  const auto retire = [&](size_t row) {
    if (dead_count == batch) flush();
    const bool has_only_died = !deaths_ && (flags[row] & flag::dead) != 0;
    if (!has_only_died && gets_on_death(row)) dead[dead_count++] = static_cast<uint32_t>(row);
    flags[row] = 0;
  };

  size_t end = particles_.size();
  for_each_flagged(flags, first_row, end, 0x7f, [&](size_t row) {
    retire(row);
    while (--end > row && flags[end] != 0) retire(end);
    if (end == row) return;
    holes[hole_count] = static_cast<uint32_t>(row);
    fillers[hole_count] = static_cast<uint32_t>(end);
    if (++hole_count == batch) flush();
  });
  flush();
  particles_.truncate(end);
}

void CpuSimulator::shift(const Vector& travel) {
  particles_.shift(travel);
  if (deaths_) deaths_->dead().shift(travel);
  if (trails_) trails_->shift(travel);
}

void CpuSimulator::change_layouts() {
  const RowLayouts& layouts = context.builtin->layouts();
  particles_.set_layout(layouts.live_with(particles_.has(internal::from), particles_.has(internal::axes)));
  if (collisions_) collisions_->set_layouts(layouts);
  if (deaths_) deaths_->set_layouts(layouts);
}

void CpuSimulator::clear() {
  particles_.clear();
  forget_newborns();  // a failed step may have left some
  if (deaths_) deaths_->clear();
  if (trails_) trails_->clear();
  note_lingering();
}

void CpuSimulator::truncate(size_t rows) {
  rows > 0 ? particles_.truncate(rows) : particles_.clear();
  if (trails_) trails_->truncate(rows);
}

// The rows with the lowest Fibonacci hashes of their ids stay. No two ids have the same hash.
void CpuSimulator::thin_to(size_t rows) {
  if (rows >= particles_.size()) return;
  if (rows == 0) return truncate(0);
  const auto hash = [](int64_t id) { return static_cast<uint64_t>(id) * 0x9e3779b97f4a7c15U; };
  const std::span<const int64_t> ids = particles_.ids();
  std::vector<uint64_t> hashes(ids.size());
  std::ranges::transform(ids, hashes.begin(), hash);
  std::ranges::nth_element(hashes, hashes.begin() + static_cast<ptrdiff_t>(rows));
  std::vector<uint32_t> kept;
  kept.reserve(rows);
  for (uint32_t row = 0; row < ids.size(); ++row) {
    if (hash(ids[row]) < hashes[rows]) kept.push_back(row);
  }
  particles_.keep(kept);
  if (trails_) trails_->keep(particles_.trail_slots());
}

void CpuSimulator::compile_ahead() {
  for (const Builtin kernel : {Builtin::start_values, Builtin::place_in_world, Builtin::place_at_parent,
                               Builtin::save_previous, Builtin::wrap_angles})
    context.builtin->get(kernel);
  for (const Phase phase : {Phase::init, Phase::first_update, Phase::update})
    callbacks_.compile_ahead(phase, particles_);
  if (deaths_) callbacks_.compile_ahead(Phase::death, deaths_->sorted());
  if (!collisions_) return;
  for (const Builtin kernel : {Builtin::contact_begin, Builtin::contact_arrive, Builtin::contact_depart})
    context.builtin->get(kernel);
  if (context.defines(Hook::on_hit)) callbacks_.compile_ahead(Phase::hit, collisions_->hits());
}

template <class Visit>
void CpuSimulator::for_each_callback(Visit visit) {
  for (const Hook hook : {Hook::init, Hook::update}) {
    if (context.defines(hook)) visit(hook, particles_);
  }
  if (collisions_ && context.defines(Hook::on_hit)) visit(Hook::on_hit, collisions_->hits());
  if (deaths_) visit(Hook::on_death, deaths_->sorted());
}

void CpuSimulator::add_callbacks(std::vector<CallbackStatus>& statuses) {
  for_each_callback([&](Hook hook, ParticleBuffer& rows) { statuses.push_back(callbacks_.status(hook, rows)); });
}

std::string CpuSimulator::dump_ir() {
  std::string text;
  for_each_callback([&](Hook hook, ParticleBuffer& rows) { text += callbacks_.dump_ir(hook, rows); });
  return text;
}

void CpuSimulator::migrate_from(const Contents& earlier, const EmitterDescription& before) {
  totals = earlier.totals;
  if (earlier.particles.has(internal::axes) && context.compiled.description.has_axes())
    context.builtin->layouts().add_axes_to(particles_);
  copy_rows(particles_, earlier.particles, before, earlier.initialised);
  if (trails_ && earlier.trails != nullptr && trails_->slice_count() == earlier.trails->slice_count()) {
    *trails_ = *earlier.trails;
    std::copy_n(earlier.particles.trail_slots().begin(), earlier.initialised, particles_.trail_slots().begin());
  } else if (trails_) {
    std::ranges::fill(particles_.trail_slots(), 0);
  }
  if (deaths_ && earlier.dead != nullptr) copy_rows(deaths_->dead(), *earlier.dead, before, earlier.dead->size());
  note_lingering();
}

ParticleSimulator::Contents CpuSimulator::contents(Readback /*detail*/) const {
  return {.particles = particles_,
          .alive = particles_.size(),
          .initialised = std::min(particles_.size(), first_uninitialised()),
          .totals = totals,
          .trails = trails(),
          .dead = deaths_ ? &deaths_->dead() : nullptr};
}

}  // namespace polymote
