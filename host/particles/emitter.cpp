#include "particles/emitter.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "particles/flags.hpp"
#include "particles/slips.hpp"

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

Emitter::Emitter(EmitterPlan& plan, const Household& household, const Succession<Emitter>* succession)
    : plan_(plan),
      params_(household.params),
      density_(household.options.density),
      record_(plan.description),
      set_up_(record_),
      journey_(plan.description, emitter_key(household.seed, plan.description.name), record_.position,
               household.options.pose),
      requests_(plan.routes, journey_, household.events, record_.capacity),
      births_(plan.description, household.time),
      particles_(plan.description.attributes.size()),
      timed_(household.options.timed) {
  const InstanceOptions& options = household.options;
  if (succession != nullptr && succession->from.can_lend_script(plan, params_, succession->changed)) {
    borrow_script(succession->from);
  } else if (plan.plugin != nullptr) {
    load_script();
  }
  if (script_) warn_of_slips(plan, script_->script, options.obstacles != nullptr && !journey_.local());
  set_up_ = record_;
  if (succession != nullptr) {
    record_ = succession->from.record_;
    record_.take_changes(succession->from.set_up_, set_up_);
  }
  ticks_ = defines(Hook::tick);
  capacity_ =
      static_cast<size_t>(std::min<double>(std::ceil(static_cast<double>(record_.capacity) * density_), max_capacity));
  journey_.begin({}, options.pose, options.pose);
  births_.set_rate(dense(record_.rate), household.time);
  if (Trails::wanted(plan.description)) {
    trails_.emplace(plan.description, capacity_, plan.effect.steps_per_second);
    particles_.use(extra::trail, 1);
  }
  if (options.keep_history || trails_) particles_.use(extra::history, history_fields.size());
  make_executors(journey_.local() ? nullptr : options.obstacles);
  reserve();
  if (succession != nullptr) carry_on_from(succession->from, household.time);
}

void Emitter::load_script() {
  script_ = std::make_shared<EmitterScript>(plan_, params_, journey_.key(Stream::top_level));
  script_->script.send_to(requests_);
  if (defines(Hook::setup)) call(Hook::setup, Stream::setup);
}

void Emitter::make_executors(const Obstacles* obstacles) {
  host_ = &plan_.passes({record_.integrate != 0, defines(Hook::on_hit), obstacles != nullptr});
  const Workshop workshop{plan_, *host_, script_ ? &script_->script : nullptr, requests_};
  init_.emplace(workshop, particles_, Hook::init);
  update_.emplace(workshop, particles_, Hook::update);
  if (host_->stages().collides()) particles_.use(extra::from, extra::normal - extra::from);
  if (host_->stages().defers_contacts()) collisions_ = std::make_unique<Collisions>(workshop, particles_, obstacles);
  if (defines(Hook::on_death)) graveyard_ = std::make_unique<Graveyard>(workshop);
}

void Emitter::reserve() {
  try {
    particles_.reserve(capacity_);
  } catch (const std::bad_alloc&) {
    throw Error(plan_.description.where,
                fmt::format("there is not enough memory for {} particles; lower the capacity", capacity_));
  }
}

void Emitter::call(Hook hook, Stream stream) {
  const Stopwatch watch = time(hook);
  record_.time = journey_.step().start;
  record_.alive = static_cast<int64_t>(particles_.size());
  const EmitterRecord before = record_;
  const auto fields = record_.columns();
  double dt = journey_.step().dt;
  const pm_column dt_column{&dt, 0};
  const std::array<const pm_column*, 2> arguments{fields.data(), &dt_column};
  requests_.come_from_emitter();
  try {
    script_->script.call(static_cast<size_t>(hook), 1, arguments.data(), journey_.key(stream), nullptr);
    record_.check(plan_.description, hook, before);
  } catch (const Error&) {
    record_ = before;  // a successor will carry on from it
    throw;
  }
}

void Emitter::tick(const Step& step, const Pose& from, const Pose& to) {
  journey_.begin(step, from, to);
  if (script_) {
    script_->environment.set_params(params_);
    script_->script.send_to(requests_);
  }
  if (ticks_) {
    call(Hook::tick, Stream::tick);
    births_.set_rate(dense(record_.rate), step.start);
  }
  journey_.settle();
  const Vector travel = record_.per_metre > 0 ? journey_.travel() : Vector{};
  births_.set_travel(dense(record_.per_metre), std::sqrt(dot(travel, travel)), step);
}

void Emitter::advance() {
  particles_.remember(0);
  move(Phase::update, 0);
}

void Emitter::give_birth() {
  auto* const times = static_cast<double*>(particles_.at(particles_.birth_array(), particles_.size()));
  const Rows rows = admit(births_.take(journey_.step(), {times, room()}));
  if (rows.empty()) return;
  set_start_values(rows);
  initialise(rows, journey_.slots(Stream::init), journey_.needs_placing() ? &host_->place_in_world() : nullptr);
  move(Phase::first_update, rows.begin);
}

void Emitter::mourn() {
  if (!graveyard_ || graveyard_->empty()) return;
  const Stopwatch watch = time(Hook::on_death);
  graveyard_->mourn(journey_.slots(Stream::on_death));
}

void Emitter::bear_children() {
  if (broods_.empty()) return;
  particles_.use(extra::from, extra::time_left - extra::from);
  reserve();
  uint64_t count = 0;
  for (const Brood& brood : broods_) count += brood.request->count;
  const Rows rows = admit(count);
  std::fill_n(static_cast<double*>(particles_.at(particles_.birth_array(), rows.begin)), rows.size(),
              journey_.step().end);
  set_start_values(rows);
  for_each_child(broods_, rows, [&](size_t row, const Brood& brood) {
    for (size_t axis = 0; axis < 3; ++axis) {
      particles_.extra(extra::from + axis)[row] = brood.request->position[axis];
      particles_.extra(extra::from_velocity + axis)[row] = brood.request->velocity[axis];
    }
    for (size_t i = 0; i < brood.heirlooms.size(); ++i) {
      particles_.float_array(brood.heirlooms[i].to)[row] = brood.inherited[i];
    }
  });
  broods_.clear();
  initialise(rows, journey_.slots_for_children(Stream::init), &host_->place_at_parent());
}

void Emitter::end_step() {
  if (trails_) trails_->record(particles_, journey_.step());
}

/// Gives ids to these births, and rows to as many as there is room for.
Rows Emitter::admit(uint64_t births) {
  if (births > id_limit - next_id_) {
    throw Error(plan_.description.where,
                fmt::format("this emitter has used all its {} ids; ask for fewer births", id_limit));
  }
  const Rows rows{particles_.size(), particles_.size() + std::min<uint64_t>(births, room())};
  auto* const ids = static_cast<int64_t*>(particles_.at(particles_.id_array(), rows.begin));
  std::iota(ids, ids + rows.size(), static_cast<int64_t>(next_id_));
  next_id_ += births;
  dropped_ += births - rows.size();
  particles_.grow(rows.size());
  if (trails_) std::fill_n(particles_.trail_slots().data() + rows.begin, rows.size(), 0);
  return rows;
}

void Emitter::set_start_values(Rows rows) {
  const Stopwatch watch = time(Hook::init);
  first_unfinished_ = rows.begin;
  const Slots slots = journey_.slots(Stream::start_values);
  uniforms_.assign(slots.begin(), slots.end());
  host_->start_values().run(particles_, rows, uniforms_, plan_.runtime.threads);
}

void Emitter::initialise(Rows rows, const Slots& slots, const Pass* placing) {
  const Stopwatch watch = time(Hook::init);
  uint8_t raised = init_->run(Phase::init, rows, slots);
  if (placing != nullptr) {
    journey_.fill_placing(uniforms_);
    raised |= placing->run(particles_, rows, uniforms_, plan_.runtime.threads);
  }
  if (raised != 0) remove_flagged(rows.begin);
  particles_.remember(rows.begin);
  first_unfinished_ = SIZE_MAX;
}

void Emitter::move(Phase phase, size_t first_row) {
  const Rows rows{first_row, particles_.size()};
  if (rows.empty()) return;
  Stopwatch watch = time(Hook::update);
  uint8_t raised = update_->run(phase, rows, journey_.slots(Stream::update));
  if (collisions_) {
    if (host_->stages().variant().on_hit) watch = time(Hook::on_hit);
    raised = collisions_->resolve(rows, raised, journey_);
  }
  watch = Stopwatch(nullptr);
  if (raised != 0) remove_flagged(first_row);
}

void Emitter::remove_flagged(size_t first_row) {
  const uint8_t* const flags = particles_.flags();
  size_t ahead = first_row;
  for (int lead = 0; lead < 4; ++lead) ahead = prefetch_flagged(particles_, ahead);
  for (size_t row = first_row; (row = find_flag(flags, row, particles_.size())) < particles_.size();) {
    ahead = prefetch_flagged(particles_, ahead);
    if ((flags[row] & flag::dead) == 0 || (graveyard_ && !has_finite_position(particles_, row))) {
      count_as_lost(row);
    } else if (graveyard_) {
      graveyard_->add(particles_, row);
    }
    particles_.remove(row);
  }
}

void Emitter::count_as_lost(size_t row) {
  if (lost_++ > 0) return;
  plan_.runtime.options.report(
      {Severity::warning,
       plan_.description.where,
       fmt::format("the position of particle {} of '{}' stopped being finite, so it was removed, as any others "
                   "will be; look for a division by zero or a runaway force",
                   particles_.ids()[row], plan_.description.name),
       {}});
}

void Emitter::clear() {
  std::fill_n(particles_.flags(), particles_.size(), 0);  // a failed step may have left some raised
  particles_.truncate(0);
  requests_.drop();
  if (graveyard_) graveyard_->fallen().truncate(0);
  if (trails_) trails_->clear();
}

void Emitter::compile_ahead() {
  host_->start_values();
  host_->place_in_world();
  host_->place_at_parent();
  init_->compile_ahead(Phase::init);
  update_->compile_ahead(Phase::first_update);
  update_->compile_ahead(Phase::update);
  if (graveyard_) graveyard_->on_death().compile_ahead(Phase::death);
  if (!collisions_) return;
  host_->contact(true);
  host_->contact(false);
  if (host_->stages().variant().on_hit) collisions_->on_hit().compile_ahead(Phase::hit);
}

void Emitter::fail() {
  failed_ = true;
  requests_.drop();
}

bool Emitter::finished(double time) const {
  return particles_.size() == 0 && !births_.pending(time) && requests_.empty() &&
         (!graveyard_ || graveyard_->empty()) && (!trails_ || trails_->empty());
}

EmitterState Emitter::state() const {
  return {.description = plan_.description,
          .particles = particles_,
          .language = plan_.plugin != nullptr ? plan_.plugin->language() : "",
          .born = next_id_ - dropped_,
          .dropped = dropped_,
          .lost = lost_,
          .trails = trails_ ? &*trails_ : nullptr,
          .earlier_frame = journey_.space_at(0),
          .frame = journey_.space_at(1),
          .failed = failed_,
          .seconds = seconds_};
}

std::vector<Executor*> Emitter::executors() {
  std::vector<Executor*> all{&*init_, &*update_};
  if (collisions_) all.push_back(&collisions_->on_hit());
  if (graveyard_) all.push_back(&graveyard_->on_death());
  return all;
}

std::vector<CallbackStatus> Emitter::callbacks() {
  std::vector<CallbackStatus> statuses;
  for (const Hook hook : {Hook::setup, Hook::tick}) {
    if (!defines(hook)) continue;
    statuses.push_back(
        {hook_names[static_cast<size_t>(hook)], plan_.plugin->native() ? Tier::native : Tier::interpreted});
  }
  for (Executor* const executor : executors()) {
    if (auto status = executor->status()) statuses.push_back(std::move(*status));
  }
  return statuses;
}

void Emitter::list_files(FileSet& files) const {
  if (script_) script_->script.list_files(files);
}

std::string Emitter::dump_ir() {
  std::string text;
  for (Executor* const executor : executors()) text += executor->dump_ir();
  return text;
}

}  // namespace polymote
