#include "particles/gpu_swarm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "particles/gpu_review.hpp"

namespace polymote {

GpuSwarm::GpuSwarm(const Setting& given)
    : Swarm(given),
      host_(given.plan.passes({.integrate = given.integrate, .remembers = given.keep_history})),
      staging_(given.plan.description.attributes.size()) {
  refuse_unless_fit_for_gpu(setting);
  for (Callback* const callback : {&init_, &update_}) {
    if (defines(callback->hook)) callback->specialiser.emplace(setting.plan, host_, *setting.script, callback->hook);
  }
  if (const auto where =
          defines(Hook::tick) ? reading_of_alive(*setting.script, setting.plan.plugin->native()) : std::nullopt) {
    tick_counts_ = true;
    setting.plan.note(*where, "if this reads the emitter's 'alive', each step waits for the GPU to count them");
  }
  make_particles(setting.capacity);
  if (setting.keep_history) staging_.use(extra::history, history_fields.size());
  reserve(staging_, setting.capacity);
}

void GpuSwarm::make_particles(size_t rows) {
  const EmitterDescription& emitter = setting.plan.description;
  try {
    particles_ = setting.plan.gpu->make_particles(host_.gpu_layout(), rows);
  } catch (const Error& error) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name),
                                           error.diagnostic().message));
  }
}

const Pass& GpuSwarm::pass_of(Phase phase) {
  Callback& callback = callback_of(phase);
  if (!callback.specialiser) return host_.alone(phase);
  // On a tier that was asked for by name, this gives kernels or throws.
  if (callback.specialiser->current(callback.uniforms) != callback.kernels.get()) {
    callback.kernels = callback.specialiser->held();
    callback.first_fault = learn_faults(callback.hook, callback.kernels->trace());
  }
  return callback.kernels->fused(phase);
}

// A fault may arrive after its kernel has been replaced, so the list only grows.
uint32_t GpuSwarm::learn_faults(Hook hook, const kernel::Trace& trace) {
  std::vector<Diagnostic> faults;
  for (const kernel::Reason& site : trace.sites) {
    faults.push_back({Severity::error, site.where,
                      fmt::format("{} stopped on the gpu tier: {}", hook_names[static_cast<size_t>(hook)], site.why),
                      "Run it on a CPU tier to learn more: there the interpreter takes such a particle over, and gives "
                      "the language's own error if it has one."});
  }
  const auto same = [](const Diagnostic& a, const Diagnostic& b) {
    return a.where.line == b.where.line && a.where.file == b.where.file && a.message == b.message;
  };
  const auto first = std::search(faults_.begin(), faults_.end(), faults.begin(), faults.end(), same) - faults_.begin();
  if (first == std::ssize(faults_)) faults_.insert(faults_.end(), faults.begin(), faults.end());
  return static_cast<uint32_t>(first);
}

void GpuSwarm::run(Phase phase, const Slots& slots) {
  Callback& callback = callback_of(phase);
  const Stopwatch watch = setting.timesheet.time(callback.hook);
  const Pass& pass = pass_of(phase);
  std::copy(slots.begin(), slots.end(), callback.uniforms.begin());
  pass.prepare(callback.uniforms);
  particles_->run({pass.shader(), callback.uniforms, phase != Phase::update, callback.first_fault});
  if (moves(phase)) particles_->sweep();
}

void GpuSwarm::run_on_newborns(const Pass& pass, const Columns* parents) {
  const Stopwatch watch = setting.timesheet.time(Hook::init);
  pass.prepare(uniforms_);
  particles_->run({.shader = pass.shader(), .uniforms = uniforms_, .newborns = true, .parents = parents});
}

void GpuSwarm::empty_staging() const {
  staging_.truncate(0);
  read_back_ = false;
}

void GpuSwarm::advance() {
  empty_staging();
  if (particles_->most() > 0) run(Phase::update, setting.journey.slots(Stream::update));
}

void GpuSwarm::start_newborns(Rows rows) {
  pass_of(Phase::init);  // if it is refused, no row must be left without it
  particles_->admit(rows.size(), setting.capacity);
  particles_->write(staging_, rows, std::array{staging_.id_array(), staging_.birth_array()});
  const Slots slots = setting.journey.slots(Stream::start_values);
  uniforms_.assign(slots.begin(), slots.end());
  run_on_newborns(host_.start_values());
}

// Only the GPU knows how much room there is, so it is offered all that an empty emitter could take.
void GpuSwarm::give_birth(Births& births) {
  const Journey& journey = setting.journey;
  const Rows rows = admit(births, staging_, setting.capacity);
  if (rows.empty()) return;
  start_newborns(rows);
  empty_staging();
  run(Phase::init, journey.slots(Stream::init));
  if (journey.needs_placing()) {
    journey.fill_placing(uniforms_);
    run_on_newborns(host_.place_in_world());
  }
  particles_->sweep();
  run(Phase::first_update, journey.slots(Stream::update));
}

void GpuSwarm::bear_children(std::span<const Brood> broods) {
  const Rows rows = admit(broods, staging_, setting.capacity);
  start_newborns(rows);
  send_heirlooms(broods, rows);
  run(Phase::init, setting.journey.slots_for_children(Stream::init));
  setting.journey.fill_placing_for_children(uniforms_);
  run_on_newborns(host_.place_at_parent(), &staging_);
  if (setting.keep_history) run_on_newborns(host_.remember());
  particles_->sweep();
  empty_staging();
}

// The broods of one parent emitter come together, and inherit the same fields.
void GpuSwarm::send_heirlooms(std::span<const Brood> broods, Rows rows) {
  bequeath(broods, staging_, rows);
  Rows kin{rows.begin, rows.begin};
  for (size_t i = 0; i < broods.size(); ++i) {
    const std::span<const Heirloom> heirlooms = broods[i].heirlooms;
    kin.end = std::min(kin.end + broods[i].request->count, rows.end);
    const bool more = i + 1 < broods.size() && broods[i + 1].heirlooms.data() == heirlooms.data() &&
                      broods[i + 1].heirlooms.size() == heirlooms.size();
    if (more) continue;
    std::vector<size_t> arrays;
    for (const Heirloom heirloom : heirlooms) arrays.push_back(heirloom.to);
    if (!arrays.empty()) particles_->write(staging_, kin, arrays);
    kin.begin = kin.end;
  }
}

void GpuSwarm::end_step() {
  if (setting.journey.wraps_angles() && particles_->most() > 0) {
    const Slots slots = setting.journey.slots(Stream::update);
    uniforms_.assign(slots.begin(), slots.end());
    host_.wrap_angles().prepare(uniforms_);
    particles_->run({.shader = host_.wrap_angles().shader(), .uniforms = uniforms_});
  }
  particles_->post();
  heed_tally();
}

void GpuSwarm::settle() {
  particles_->wait();
  heed_tally();
}

void GpuSwarm::heed_tally() {
  const GpuTally tally = particles_->posted();
  heeded_all_ = particles_->most() == 0;
  if (tally.lost > 0 && totals.lost == 0 && !std::exchange(warned_of_loss_, true)) warn_of_loss(tally.lost_id);
  if (tally.fault < faults_.size()) throw Error(faults_[tally.fault]);
}

void GpuSwarm::clear() {
  empty_staging();
  particles_->clear();
}

std::vector<std::pair<std::string_view, const Pass*>> GpuSwarm::all_passes() {
  std::vector<std::pair<std::string_view, const Pass*>> passes{
      {"start values", &host_.start_values()},
      {"init", &pass_of(Phase::init)},
      {"placing in the world", &host_.place_in_world()},
      {"placing at a parent", &host_.place_at_parent()},
      {"a newborn's first update", &pass_of(Phase::first_update)},
      {"update", &pass_of(Phase::update)},
      {"wrapping angles", &host_.wrap_angles()}};
  if (setting.keep_history) passes.emplace_back("a child's history", &host_.remember());
  return passes;
}

void GpuSwarm::compile_ahead() {
  particles_->compile_ahead();
  for (const auto& [name, pass] : all_passes()) particles_->source_of(pass->shader());
}

std::string GpuSwarm::dump_glsl() {
  std::string text;
  for (const auto& [name, pass] : all_passes()) {
    text += fmt::format("// ---- {}\n{}\n", name, particles_->source_of(pass->shader()));
  }
  return text;
}

void GpuSwarm::add_callbacks(std::vector<CallbackStatus>& statuses) {
  for (const Phase phase : {Phase::init, Phase::update}) {
    if (!callback_of(phase).specialiser) continue;
    pass_of(phase);
    statuses.push_back({hook_names[static_cast<size_t>(callback_of(phase).hook)], Tier::gpu});
  }
}

std::string GpuSwarm::dump_ir() {
  std::string text;
  for (const Phase phase : {Phase::init, Phase::update}) {
    pass_of(phase);
    if (const auto& specialiser = callback_of(phase).specialiser) text += specialiser->dump_ir();
  }
  return text;
}

void GpuSwarm::carry_on_from(const Contents& earlier, const EmitterDescription& before) {
  totals = earlier.totals;
  const size_t count = earlier.initialised;
  if (count == 0) return;
  if (count > setting.capacity) make_particles(count);
  copy_rows(staging_, earlier.particles, before, count);
  std::vector<size_t> arrays(staging_.extra_array(setting.keep_history ? history_fields.size() : 0));
  std::iota(arrays.begin(), arrays.end(), 0);
  particles_->admit(count, count);
  particles_->write(staging_, {0, count}, arrays);
  particles_->wait();
  empty_staging();
}

size_t GpuSwarm::count_for_tick() {
  if (tick_counts_) particles_->wait();
  return particles_->posted().alive;
}

Swarm::Contents GpuSwarm::contents(Detail detail) const {
  static const Columns none(0);
  if (detail != Detail::glance) particles_->wait();
  if (detail == Detail::particles && !read_back_) {
    particles_->read(staging_);
    read_back_ = true;
  }
  const GpuTally tally = particles_->posted();
  return {.particles = detail == Detail::particles ? staging_ : none,
          .alive = tally.alive,
          .initialised = tally.alive,
          .totals = {totals.ids, totals.dropped + tally.dropped, totals.lost + tally.lost},
          .gpu = particles_.get()};
}

}  // namespace polymote
