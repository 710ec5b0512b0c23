#include "runtime/sim/gpu/gpu_simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/text/text.hpp"
#include "runtime/sim/gpu/gpu_support.hpp"

namespace polymote {

GpuSimulator::GpuSimulator(const Context& given)
    : ParticleSimulator(given),
      builtin_(given.compiled.passes({.integrate = given.integrate, .saves_previous = given.interpolate})),
      staging_(given.compiled.description.attributes.size()) {
  refuse_unless_fit_for_gpu(context);
  for (Callback* const callback : {&init_, &update_}) {
    if (defines(callback->hook))
      callback->specialiser.emplace(context.compiled, builtin_, *context.script, callback->hook);
  }
  if (const auto where =
          defines(Hook::tick) ? reading_of_alive(*context.script, context.compiled.plugin->native()) : std::nullopt) {
    tick_counts_ = true;
    context.compiled.note(*where, "if this reads the emitter's 'alive', each step waits for the GPU to count them");
  }
  make_particles(context.capacity);
  if (context.interpolate) staging_.use(internal::previous, interpolated_fields.size());
  reserve(staging_, context.capacity);
}

void GpuSimulator::make_particles(size_t rows) {
  const EmitterDescription& emitter = context.compiled.description;
  try {
    particles_ = std::make_unique<GpuParticles>(context.compiled.gpu, builtin_.gpu_layout(), rows);
  } catch (const Error& error) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name),
                                           error.diagnostic().message));
  }
}

const CompiledKernel& GpuSimulator::pass_of(Phase phase) {
  Callback& callback = callback_of(phase);
  if (!callback.specialiser) return builtin_.alone(phase);
  // On a tier that was asked for by name, this gives kernels or throws.
  if (callback.specialiser->current(callback.uniforms) != callback.kernels.get()) {
    callback.kernels = callback.specialiser->held();
    callback.first_fault = learn_faults(callback.hook, callback.kernels->specialised());
  }
  return callback.kernels->fused(phase);
}

// A fault may arrive after its kernel has been replaced, so the list only grows.
uint32_t GpuSimulator::learn_faults(Hook hook, const compiler::SpecialisedFunction& specialised) {
  std::vector<Diagnostic> faults;
  for (const Reason& site : specialised.sites) {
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

void GpuSimulator::run(Phase phase, const Slots& slots) {
  Callback& callback = callback_of(phase);
  const Stopwatch watch = context.profile.time(callback.hook);
  const CompiledKernel& pass = pass_of(phase);
  std::copy(slots.begin(), slots.end(), callback.uniforms.begin());
  pass.prepare(callback.uniforms);
  particles_->run({pass.shader(), callback.uniforms, phase != Phase::update, callback.first_fault});
  if (moves(phase)) particles_->compact();
}

void GpuSimulator::run_on_newborns(const CompiledKernel& pass, const ParticleBuffer* parents) {
  const Stopwatch watch = context.profile.time(Hook::init);
  pass.prepare(uniforms_);
  particles_->run({.shader = pass.shader(), .uniforms = uniforms_, .newborns = true, .parents = parents});
}

void GpuSimulator::empty_staging() const {
  staging_.truncate(0);
  read_back_ = false;
}

void GpuSimulator::advance() {
  empty_staging();
  if (particles_->max_alive() > 0) run(Phase::update, context.frame.slots(RngStream::update));
}

void GpuSimulator::start_newborns(Rows rows) {
  pass_of(Phase::init);  // if it is refused, no row must be left without it
  particles_->admit(rows.size(), context.capacity);
  particles_->write(staging_, rows, std::array{staging_.id_array(), staging_.birth_array()});
  const Slots slots = context.frame.slots(RngStream::start_values);
  uniforms_.assign(slots.begin(), slots.end());
  run_on_newborns(builtin_.start_values());
}

// Only the GPU knows how much room there is, so it is offered all that an empty emitter could take.
void GpuSimulator::spawn(Spawner& births) {
  const EmitterFrame& frame = context.frame;
  const Rows rows = admit(births, staging_, context.capacity);
  if (rows.empty()) return;
  start_newborns(rows);
  empty_staging();
  run(Phase::init, frame.slots(RngStream::init));
  if (frame.needs_placing()) {
    frame.fill_placing(uniforms_);
    run_on_newborns(builtin_.place_in_world());
  }
  particles_->compact();
  run(Phase::first_update, frame.slots(RngStream::update));
}

void GpuSimulator::spawn_children(std::span<const SpawnEvent> spawn_events) {
  const Rows rows = admit(spawn_events, staging_, context.capacity);
  start_newborns(rows);
  send_heirlooms(spawn_events, rows);
  run(Phase::init, context.frame.slots_for_children(RngStream::init));
  context.frame.fill_placing_for_children(uniforms_);
  run_on_newborns(builtin_.place_at_parent(), &staging_);
  if (context.interpolate) run_on_newborns(builtin_.save_previous());
  particles_->compact();
  empty_staging();
}

// The broods of one parent emitter come together, and inherit the same fields.
void GpuSimulator::send_heirlooms(std::span<const SpawnEvent> spawn_events, Rows rows) {
  inherit(spawn_events, staging_, rows);
  Rows kin{rows.begin, rows.begin};
  for (size_t i = 0; i < spawn_events.size(); ++i) {
    const std::span<const InheritedField> inherited_fields = spawn_events[i].inherited_fields;
    kin.end = std::min(kin.end + spawn_events[i].queued->count, rows.end);
    const bool more = i + 1 < spawn_events.size() &&
                      spawn_events[i + 1].inherited_fields.data() == inherited_fields.data() &&
                      spawn_events[i + 1].inherited_fields.size() == inherited_fields.size();
    if (more) continue;
    std::vector<size_t> arrays;
    for (const InheritedField inherited_field : inherited_fields) arrays.push_back(inherited_field.to);
    if (!arrays.empty()) particles_->write(staging_, kin, arrays);
    kin.begin = kin.end;
  }
}

void GpuSimulator::end_step() {
  if (context.frame.wraps_angles() && particles_->max_alive() > 0) {
    const Slots slots = context.frame.slots(RngStream::update);
    uniforms_.assign(slots.begin(), slots.end());
    builtin_.wrap_angles().prepare(uniforms_);
    particles_->run({.shader = builtin_.wrap_angles().shader(), .uniforms = uniforms_});
  }
  particles_->queue_readback();
  check_counters();
}

void GpuSimulator::wait_for_gpu() {
  particles_->wait();
  check_counters();
}

void GpuSimulator::check_counters() {
  const GpuCounters& counters = particles_->counters();
  checked_all_ = particles_->max_alive() == 0;
  if (counters.lost > 0 && totals.lost == 0 && !std::exchange(warned_of_loss_, true)) warn_of_loss(counters.lost_id);
  if (counters.fault < faults_.size()) throw Error(faults_[counters.fault]);
}

void GpuSimulator::clear() {
  empty_staging();
  particles_->clear();
}

std::vector<std::pair<std::string_view, const CompiledKernel*>> GpuSimulator::all_passes() {
  std::vector<std::pair<std::string_view, const CompiledKernel*>> passes{
      {"start values", &builtin_.start_values()},
      {"init", &pass_of(Phase::init)},
      {"placing in the world", &builtin_.place_in_world()},
      {"placing at a parent", &builtin_.place_at_parent()},
      {"a newborn's first update", &pass_of(Phase::first_update)},
      {"update", &pass_of(Phase::update)},
      {"wrapping angles", &builtin_.wrap_angles()}};
  if (context.interpolate) passes.emplace_back("a child's previous values", &builtin_.save_previous());
  return passes;
}

void GpuSimulator::compile_ahead() {
  particles_->compile_ahead();
  for (const auto& [name, pass] : all_passes()) particles_->source_of(pass->shader());
}

std::string GpuSimulator::dump_glsl() {
  std::string text;
  for (const auto& [name, pass] : all_passes()) {
    text += fmt::format("// ---- {}\n{}\n", name, particles_->source_of(pass->shader()));
  }
  return text;
}

void GpuSimulator::add_callbacks(std::vector<CallbackStatus>& statuses) {
  for (const Phase phase : {Phase::init, Phase::update}) {
    if (!callback_of(phase).specialiser) continue;
    pass_of(phase);
    statuses.push_back({hook_names[static_cast<size_t>(callback_of(phase).hook)], Tier::gpu});
  }
}

std::string GpuSimulator::dump_ir() {
  std::string text;
  for (const Phase phase : {Phase::init, Phase::update}) {
    pass_of(phase);
    if (const auto& specialiser = callback_of(phase).specialiser) text += specialiser->dump_ir();
  }
  return text;
}

void GpuSimulator::migrate_from(const Contents& earlier, const EmitterDescription& before) {
  totals = earlier.totals;
  const size_t count = earlier.initialised;
  if (count == 0) return;
  if (count > context.capacity) make_particles(count);
  copy_rows(staging_, earlier.particles, before, count);
  std::vector<size_t> arrays(staging_.internal_array(context.interpolate ? interpolated_fields.size() : 0));
  std::iota(arrays.begin(), arrays.end(), 0);
  particles_->admit(count, count);
  particles_->write(staging_, {0, count}, arrays);
  particles_->wait();
  empty_staging();
}

size_t GpuSimulator::count_for_tick() {
  if (tick_counts_) particles_->wait();
  return particles_->counters().alive;
}

ParticleSimulator::Contents GpuSimulator::contents(Readback detail) const {
  static const ParticleBuffer none(0);
  if (detail != Readback::none) particles_->wait();
  if (detail == Readback::particles && !read_back_) {
    particles_->read(staging_);
    read_back_ = true;
  }
  const GpuCounters& counters = particles_->counters();
  return {.particles = detail == Readback::particles ? staging_ : none,
          .alive = counters.alive,
          .initialised = counters.alive,
          .totals = {totals.ids, totals.dropped + counters.dropped, totals.lost + counters.lost},
          .gpu = particles_.get()};
}

}  // namespace polymote
