#include "particles/cpu_swarm.hpp"

#include <cmath>

#include "particles/flags.hpp"

namespace polymote {
namespace {

bool has_finite_position(const Columns& particles, size_t row) {
  return std::isfinite(particles.floats(field::x)[row]) && std::isfinite(particles.floats(field::y)[row]) &&
         std::isfinite(particles.floats(field::z)[row]);
}

/// Filling a row writes a cache line in every column, most of them cold. So this asks for those of the next flagged row
/// from `from` on, and gives the row after it.
size_t prefetch_flagged(Columns& particles, size_t from) {
  const size_t row = find_flag(particles.flags(), from, particles.size());
  if (row >= particles.size()) return row;
  for (size_t array = 0; array < particles.extra_array(0); ++array) __builtin_prefetch(particles.at(array, row), 1);
  for (size_t which = 0; which < extra::lasting_count; ++which) {
    if (particles.has(which)) __builtin_prefetch(particles.extra(which) + row, 1);
  }
  return row + 1;
}

}  // namespace

CpuSwarm::CpuSwarm(const Setting& given)
    : Swarm(given),
      host_(given.plan.passes({given.integrate, defines(Hook::on_hit), given.obstacles != nullptr})),
      particles_(given.plan.description.attributes.size()),
      init_(workshop(), particles_, Hook::init),
      update_(workshop(), particles_, Hook::update) {
  const EmitterPlan& plan = setting.plan;
  if (Trails::wanted(plan.description)) {
    trails_.emplace(plan.description, setting.capacity, plan.effect.steps_per_second);
    particles_.use(extra::trail, 1);
  }
  if (setting.keep_history || trails_) particles_.use(extra::history, history_fields.size());
  if (host_.stages().collides()) particles_.use(extra::from, extra::time_left - extra::from);
  if (host_.stages().defers_contacts()) {
    particles_.use(extra::time_left,
                   (plan.description.attractors.empty() ? extra::pull : extra::move) - extra::time_left);
    collisions_ = std::make_unique<Collisions>(workshop(), particles_, setting.obstacles);
  }
  if (defines(Hook::on_death)) graveyard_ = std::make_unique<Graveyard>(workshop());
  reserve(particles_, setting.capacity);
}

void CpuSwarm::advance() {
  particles_.remember(0);
  move(Phase::update, 0);
}

void CpuSwarm::give_birth(Births& births) {
  const Rows rows = admit(births, particles_, room());
  if (rows.empty()) return;
  set_start_values(rows);
  const bool places = setting.journey.needs_placing();
  if (places) setting.journey.fill_placing(uniforms_);
  initialise(rows, setting.journey.slots(Stream::init), places ? &host_.place_in_world() : nullptr);
  move(Phase::first_update, rows.begin);
}

void CpuSwarm::mourn() {
  if (!graveyard_ || graveyard_->empty()) return;
  const Stopwatch watch = setting.timesheet.time(Hook::on_death);
  graveyard_->mourn(setting.journey.slots(Stream::on_death));
}

void CpuSwarm::bear_children(std::span<const Brood> broods) {
  const Rows rows = admit(broods, particles_, room());
  set_start_values(rows);
  bequeath(broods, particles_, rows);
  setting.journey.fill_placing_for_children(uniforms_);
  initialise(rows, setting.journey.slots_for_children(Stream::init), &host_.place_at_parent());
}

void CpuSwarm::end_step() {
  if (setting.journey.wraps_angles()) {
    const Slots slots = setting.journey.slots(Stream::update);
    uniforms_.assign(slots.begin(), slots.end());
    host_.wrap_angles().run(particles_, {0, particles_.size()}, uniforms_, setting.plan.runtime.threads);
  }
  if (trails_) trails_->record(particles_, setting.journey.step());
}

void CpuSwarm::set_start_values(Rows rows) {
  const Stopwatch watch = setting.timesheet.time(Hook::init);
  first_unfinished_ = rows.begin;
  if (trails_) std::fill_n(particles_.trail_slots().data() + rows.begin, rows.size(), 0);
  const Slots slots = setting.journey.slots(Stream::start_values);
  uniforms_.assign(slots.begin(), slots.end());
  host_.start_values().run(particles_, rows, uniforms_, setting.plan.runtime.threads);
}

void CpuSwarm::initialise(Rows rows, const Slots& slots, const Pass* placing) {
  const Stopwatch watch = setting.timesheet.time(Hook::init);
  uint8_t raised = init_.run(Phase::init, rows, slots);
  if (placing != nullptr) raised |= placing->run(particles_, rows, uniforms_, setting.plan.runtime.threads);
  if (raised != 0) remove_flagged(rows.begin);
  particles_.remember(rows.begin);
  first_unfinished_ = SIZE_MAX;
}

void CpuSwarm::move(Phase phase, size_t first_row) {
  const Rows rows{first_row, particles_.size()};
  if (rows.empty()) return;
  Stopwatch watch = setting.timesheet.time(Hook::update);
  uint8_t raised = update_.run(phase, rows, setting.journey.slots(Stream::update));
  if (collisions_) {
    if (host_.stages().variant().on_hit) watch = setting.timesheet.time(Hook::on_hit);
    raised = collisions_->resolve(rows, raised, setting.journey);
  }
  watch = Stopwatch(nullptr);
  if (raised != 0) remove_flagged(first_row);
}

void CpuSwarm::remove_flagged(size_t first_row) {
  const uint8_t* const flags = particles_.flags();
  size_t ahead = first_row;
  for (int lead = 0; lead < 4; ++lead) ahead = prefetch_flagged(particles_, ahead);
  for (size_t row = first_row; (row = find_flag(flags, row, particles_.size())) < particles_.size();) {
    ahead = prefetch_flagged(particles_, ahead);
    if ((flags[row] & flag::dead) == 0 || (graveyard_ && !has_finite_position(particles_, row))) {
      if (totals.lost++ == 0) warn_of_loss(particles_.ids()[row]);
    } else if (graveyard_) {
      graveyard_->add(particles_, row);
    }
    particles_.remove(row);
  }
}

void CpuSwarm::clear() {
  std::fill_n(particles_.flags(), particles_.size(), 0);  // a failed step may have left some raised
  particles_.truncate(0);
  if (graveyard_) graveyard_->fallen().truncate(0);
  if (trails_) trails_->clear();
}

void CpuSwarm::compile_ahead() {
  host_.start_values();
  host_.place_in_world();
  host_.place_at_parent();
  host_.wrap_angles();
  init_.compile_ahead(Phase::init);
  update_.compile_ahead(Phase::first_update);
  update_.compile_ahead(Phase::update);
  if (graveyard_) graveyard_->on_death().compile_ahead(Phase::death);
  if (!collisions_) return;
  for (const ContactPass pass : {ContactPass::begin, ContactPass::arrive, ContactPass::depart}) host_.contact(pass);
  if (host_.stages().variant().on_hit) collisions_->on_hit().compile_ahead(Phase::hit);
}

std::vector<Executor*> CpuSwarm::executors() {
  std::vector<Executor*> all{&init_, &update_};
  if (collisions_) all.push_back(&collisions_->on_hit());
  if (graveyard_) all.push_back(&graveyard_->on_death());
  return all;
}

void CpuSwarm::add_callbacks(std::vector<CallbackStatus>& statuses) {
  for (Executor* const executor : executors()) {
    if (auto status = executor->status()) statuses.push_back(std::move(*status));
  }
}

std::string CpuSwarm::dump_ir() {
  std::string text;
  for (Executor* const executor : executors()) text += executor->dump_ir();
  return text;
}

void CpuSwarm::carry_on_from(const Contents& earlier, const EmitterDescription& before) {
  totals = earlier.totals;
  copy_rows(particles_, earlier.particles, before, earlier.initialised);
  if (trails_ && earlier.trails != nullptr && trails_->slice_count() == earlier.trails->slice_count()) {
    *trails_ = *earlier.trails;
    std::copy_n(earlier.particles.trail_slots().begin(), earlier.initialised, particles_.trail_slots().begin());
  } else if (trails_) {
    std::ranges::fill(particles_.trail_slots(), 0);
  }
  if (graveyard_ && earlier.fallen != nullptr) {
    copy_rows(graveyard_->fallen(), *earlier.fallen, before, earlier.fallen->size());
  }
}

bool CpuSwarm::empty() const {
  return particles_.size() == 0 && (!graveyard_ || graveyard_->empty()) && (!trails_ || trails_->empty());
}

Swarm::Contents CpuSwarm::contents(Detail /*detail*/) const {
  return {.particles = particles_,
          .alive = particles_.size(),
          .initialised = std::min(particles_.size(), first_unfinished_),
          .totals = totals,
          .trails = trails_ ? &*trails_ : nullptr,
          .fallen = graveyard_ ? &graveyard_->fallen() : nullptr};
}

}  // namespace polymote
