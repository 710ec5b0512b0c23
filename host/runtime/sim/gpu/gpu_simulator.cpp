#include "runtime/sim/gpu/gpu_simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "common/text/text.hpp"
#include "runtime/script/lint/lint.hpp"

namespace polymote {
namespace {

void refuse_callbacks(const CompiledEmitter& compiled, Script& script) {
  const auto refuse = [&](Hook hook, std::string_view why) {
    if (!script.defines(hook)) return;
    const char* const name = name_of(hook);
    throw Error(definition_of(script, name), fmt::format("{} cannot run on the gpu tier: {}", name, why));
  };
  refuse(Hook::on_hit, "the host calls it between contacts; test the position in update, or use a CPU tier");
  refuse(Hook::on_death, "the host calls it for the dead, which stay on the GPU; use a CPU tier for this emitter");
  if (!compiled.plugin->native()) return;
  for (const Hook hook : {Hook::init, Hook::update}) refuse(hook, "it is native code; use a script");
}

/// After a dot or in quotes, and not assigned to. Comments count, since only the language can tell them for sure.
bool may_read_field(std::string_view text, size_t begin, size_t end) {
  constexpr std::string_view blanks = " \t\r\n";
  if (end < text.size() && is_name_character(text[end])) return false;
  const size_t before = text.substr(0, begin).find_last_not_of(blanks);
  if (before == std::string_view::npos || std::string_view(".\"'").find(text[before]) == std::string_view::npos) {
    return false;
  }
  const std::string_view after = text.substr(std::min(text.find_first_not_of(blanks, end), text.size()));
  return !after.starts_with('=') || after.starts_with("==") || after.starts_with("=}");
}

void refuse_unless_fit_for_gpu(EmitterContext& context) {
  if (context.script) refuse_callbacks(context.compiled, context.script->source());
  const EmitterDescription& emitter = context.compiled.description;
  const auto refuse = [&](std::string_view why) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name), why));
  };
  if (emitter.look.align == Align::beam) refuse("the CPU builds beams; use a CPU tier for this emitter");
  if (emitter.look.trail) refuse("the CPU records trails; remove its trail, or use a CPU tier for this emitter");
  if (!emitter.children.empty())
    refuse("the CPU spawns its children; use a CPU tier for this emitter, and the GPU for them");
  if (emitter.has_collider(Collider::Type::mesh))
    refuse("the CPU sweeps mesh colliders; use a height field or other colliders, or a CPU tier for this emitter");
  if (context.obstacles() != nullptr) {
    refuse(
        "its particles would meet the solids of a scene or a game, which only the CPU knows; give it space = "
        "\"local\", or a CPU tier");
  }
}

/// The first place where the script may read the emitter's `alive`, which needs a count from the GPU.
std::optional<Location> reading_of_alive(const Script& script, bool native) {
  if (native) return Location{script.file().string()};
  constexpr std::string_view word = "alive";
  for (const auto& [file, text] : script.sources()) {
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
      if (!may_read_field(text, at, at + word.size())) continue;
      const auto line = static_cast<uint32_t>(std::ranges::count(std::string_view(text).substr(0, at), '\n')) + 1;
      return Location{file.string(), line};
    }
  }
  return std::nullopt;
}

}  // namespace

GpuSimulator::GpuSimulator(EmitterContext& given)
    : ParticleSimulator(given),
      builtin_(*given.builtin),
      staging_(builtin_.layouts().live_with_parents, given.compiled.rows),
      none_(staging_.layout(), given.compiled.rows) {
  refuse_unless_fit_for_gpu(context);
  uniforms_.resize(context.compiled.host_slots);
  for (const Phase phase : {Phase::init, Phase::update}) callback_of(phase).uniforms = uniforms_;
  if (const auto where = context.defines(Hook::tick)
                             ? reading_of_alive(context.script->source(), context.compiled.plugin->native())
                             : std::nullopt) {
    tick_counts_ = true;
    context.compiled.note(*where, "if this reads the emitter's 'alive', each step waits for the GPU to count them");
  }
  make_particles(context.capacity());
}

void GpuSimulator::make_particles(size_t rows) {
  const EmitterDescription& emitter = context.compiled.description;
  // The axes come last, so the kernels suit the columns with or without them.
  GpuLayout layout = builtin_.gpu_layout();
  if (staging_.has(internal::axes)) layout.internals |= 0b1111U << internal::axes;
  try {
    particles_ = std::make_unique<GpuParticles>(context.compiled.gpu, layout, rows);
    layout_ = layout;
    rows_ = rows;
  } catch (const Error& error) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name),
                                           error.diagnostic().message));
  }
}

void GpuSimulator::upload(const ParticleBuffer& rows) {
  if (rows.size() == 0) return;
  particles_->admit(rows.size(), rows.size());
  particles_->write(rows, {0, rows.size()}, arrays_of(layout_));
  particles_->wait();
}

bool GpuSimulator::lacks_axes() const {
  return staging_.has(internal::axes) && (layout_.internals >> internal::axes & 1U) == 0;
}

void GpuSimulator::add_axes() {
  wait_for_gpu();
  ParticleBuffer rows(builtin_.layouts().live, context.compiled.rows);
  particles_->read(rows);
  builtin_.layouts().add_axes_to(rows);
  const Totals so_far = contents(Readback::none).totals;
  make_particles(rows_);
  totals = so_far;
  upload(rows);
}

const CompiledKernel& GpuSimulator::kernel_of(Phase phase) {
  Callback& callback = callback_of(phase);
  if (!context.defines(callback.hook)) return builtin_.get(Builtin::no_callback, phase);
  const KernelChoice choice{builtin_, phase, context.position_view(stream_of(phase))};
  if (const StateProgram* const program = context.program()) {
    Specialisation& kernels = program->callback(callback.hook);
    if (!std::exchange(callback.shares_kernels, true)) {
      callback.first_fault = learn_faults(callback.hook, kernels.specialised());
      callback.uniforms.resize(kernels.specialised().guards.uniform_count);
      program->fill_shared(callback.hook, callback.uniforms.data());
    }
    program->fill(callback.hook, context.script->block(), context.instance.params.data(), callback.uniforms.data());
    return kernels.fused(choice);
  }

  if (!callback.specialiser)
    callback.specialiser.emplace(context.compiled, builtin_, context.interpreter(), callback.hook);
  // On a tier that was asked for by name, this gives kernels or throws.
  if (callback.specialiser->current(callback.uniforms) != callback.kernels.get()) {
    callback.kernels = callback.specialiser->held();
    callback.first_fault = learn_faults(callback.hook, callback.kernels->specialised());
  }
  return callback.kernels->fused(choice);
}

// A fault may arrive after its kernel has been replaced, so the list only grows.
uint32_t GpuSimulator::learn_faults(Hook hook, const compiler::SpecialisedFunction& specialised) {
  std::vector<Diagnostic> faults;
  for (const Reason& site : specialised.sites) {
    faults.push_back({Severity::error, site.where,
                      fmt::format("{} stopped on the gpu tier: {}", name_of(hook), site.why),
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

void GpuSimulator::run(Phase phase) {
  Callback& callback = callback_of(phase);
  const Stopwatch watch = context.time(callback.hook);
  const CompiledKernel& kernel = kernel_of(phase);
  context.frame.fill(callback.uniforms.data(), kernel.slots(), stream_of(phase));
  kernel.prepare(callback.uniforms);
  const bool reads_parents = (kernel.slots() >> slot::is_child & 1U) != 0;
  particles_->run({kernel.shader(), callback.uniforms, phase != Phase::update, callback.first_fault,
                   reads_parents ? &staging_ : nullptr});
  if (moves(phase)) particles_->compact();
}

bool GpuSimulator::move(Phase phase, size_t /*first_row*/, Launcher& /*launcher*/) {
  run(phase);
  return true;
}

const GpuShader& GpuSimulator::prepared(Builtin which, RngStream stream) {
  const CompiledKernel& kernel = builtin_.get(which);
  context.frame.fill(uniforms_.data(), kernel.slots(), stream);
  kernel.prepare(uniforms_);
  return kernel.shader();
}

void GpuSimulator::run_on_newborns(Builtin which, RngStream stream, const ParticleBuffer* parents) {
  const Stopwatch watch = context.time(Hook::init);
  particles_->run({.shader = prepared(which, stream), .uniforms = uniforms_, .newborns = true, .parents = parents});
}

void GpuSimulator::empty_staging() const {
  staging_.truncate(0);
  read_back_ = false;
}

bool GpuSimulator::advance(Launcher& /*launcher*/) {
  empty_staging();
  if (particles_->max_alive() > 0) run(Phase::update);
  return true;
}

void GpuSimulator::shift(const Vector& travel) {
  if (particles_->max_alive() == 0) return;
  for (size_t axis = 0; axis < 3; ++axis) uniforms_[slot::travel + axis] = std::bit_cast<compiler::Bits>(travel[axis]);
  const CompiledKernel& kernel = builtin_.get(Builtin::shift);
  kernel.prepare(uniforms_);
  particles_->run({.shader = kernel.shader(), .uniforms = uniforms_});
}

void GpuSimulator::set_start_values(Rows rows, Launcher& /*launcher*/) {
  kernel_of(Phase::init);  // if it is refused, no row must be left without it
  if (lacks_axes()) add_axes();
  particles_->admit(rows.size(), std::min(context.capacity(), rows_));
  const ColumnLayout& layout = staging_.layout();
  const size_t axes = layout.internal_array(internal::axes);
  const std::array arrays{layout.id_array(), layout.birth_array(), axes, axes + 1, axes + 2, axes + 3};
  particles_->write(staging_, rows, std::span(arrays).first(layout.stores(axes) ? arrays.size() : 2));
  run_on_newborns(Builtin::start_values, RngStream::start_values);
}

bool GpuSimulator::initialise(size_t /*first_row*/, std::optional<Builtin> placing, Launcher& /*launcher*/) {
  const bool children = placing == Builtin::place_at_parent;
  run(Phase::init);
  if (placing) run_on_newborns(*placing, RngStream::init, children ? &staging_ : nullptr);
  if (children && keeps_earlier_values()) run_on_newborns(Builtin::save_previous, RngStream::init);
  particles_->compact();
  empty_staging();
  return true;
}

// The spawn events from one parent emitter are adjacent, and inherit the same fields.
void GpuSimulator::upload_inherited(std::span<const SpawnEvent> events, Rows rows) {
  Rows group{rows.begin, rows.begin};
  for (size_t i = 0; i < events.size(); ++i) {
    const std::span<const InheritedField> inherited_fields = events[i].inherited_fields;
    group.end = std::min(group.end + events[i].queued->count, rows.end);
    const bool more = i + 1 < events.size() && events[i + 1].inherited_fields.data() == inherited_fields.data() &&
                      events[i + 1].inherited_fields.size() == inherited_fields.size();
    if (more) continue;
    inherited_arrays_.clear();
    for (const InheritedField inherited : inherited_fields) inherited_arrays_.push_back(inherited.to);
    if (!inherited_arrays_.empty()) particles_->write(staging_, group, inherited_arrays_);
    group.begin = group.end;
  }
}

void GpuSimulator::end_step(Launcher& /*launcher*/) {
  if (context.frame.wraps_angles() && particles_->max_alive() > 0) {
    particles_->run({.shader = prepared(Builtin::wrap_angles, RngStream::update), .uniforms = uniforms_});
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

std::vector<std::pair<std::string_view, const CompiledKernel*>> GpuSimulator::all_kernels() {
  std::vector<std::pair<std::string_view, const CompiledKernel*>> kernels{
      {"start values", &builtin_.get(Builtin::start_values)},
      {"init", &kernel_of(Phase::init)},
      {"placing in the world", &builtin_.get(Builtin::place_in_world)},
      {"placing at a parent", &builtin_.get(Builtin::place_at_parent)},
      {"a newborn's first update", &kernel_of(Phase::first_update)},
      {"update", &kernel_of(Phase::update)},
      {"wrapping angles", &builtin_.get(Builtin::wrap_angles)}};
  if (keeps_earlier_values()) kernels.emplace_back("a child's previous values", &builtin_.get(Builtin::save_previous));
  return kernels;
}

void GpuSimulator::compile_ahead() {
  particles_->compile_ahead();
  for (const auto& [name, kernel] : all_kernels()) particles_->source_of(kernel->shader());
}

std::string GpuSimulator::dump_glsl() {
  std::string text;
  for (const auto& [name, kernel] : all_kernels()) {
    text += fmt::format("// ---- {}\n{}\n", name, particles_->source_of(kernel->shader()));
  }
  return text;
}

void GpuSimulator::add_callbacks(std::vector<CallbackStatus>& statuses) {
  for (const Phase phase : {Phase::init, Phase::update}) {
    if (!context.defines(callback_of(phase).hook)) continue;
    kernel_of(phase);
    statuses.push_back({name_of(callback_of(phase).hook), Tier::gpu});
  }
}

std::string GpuSimulator::dump_ir() {
  std::string text;
  for (const Phase phase : {Phase::init, Phase::update}) {
    kernel_of(phase);
    const Hook hook = callback_of(phase).hook;
    if (!context.defines(hook)) continue;
    const StateProgram* const program = context.program();
    text += program != nullptr
                ? polymote::dump_ir(program->callback(hook), builtin_, hook, program->uniform_names(hook))
                : callback_of(phase).specialiser->dump_ir();
  }
  return text;
}

void GpuSimulator::migrate_from(const Contents& earlier, const EmitterDescription& before) {
  totals = earlier.totals;
  const size_t count = earlier.initialised;
  if (count == 0) return;
  if (earlier.particles.has(internal::axes) && context.compiled.description.has_axes())
    builtin_.layouts().add_axes_to(staging_);
  if (count > rows_ || lacks_axes()) make_particles(std::max(count, rows_));
  copy_rows(staging_, earlier.particles, before, count);
  upload(staging_);
  empty_staging();
}

size_t GpuSimulator::count_for_tick() {
  if (tick_counts_) particles_->wait();
  return particles_->counters().alive;
}

ParticleSimulator::Contents GpuSimulator::contents(Readback detail) const {
  if (detail != Readback::none) particles_->wait();
  if (detail == Readback::particles && !read_back_) {
    particles_->read(staging_);
    read_back_ = true;
  }
  const GpuCounters& counters = particles_->counters();
  return {.particles = detail == Readback::particles ? staging_ : none_,
          .alive = counters.alive,
          .initialised = counters.alive,
          .totals = {totals.ids, totals.dropped + counters.dropped, totals.lost + counters.lost},
          .gpu = particles_.get()};
}

}  // namespace polymote
