#include "runtime/sim/emitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "runtime/script/lint/double_move.hpp"
#include "runtime/script/lint/lint.hpp"
#include "runtime/script/stand_in.hpp"
#include "runtime/sim/gpu/gpu_simulator.hpp"

namespace polymote {

Script& EmitterContext::interpreter() {
  Script& own = script->interpreter();
  instance.needs_calling_thread = true;
  if (builtin != nullptr && !builtin->builder().variant().all_fields) {
    Variant variant = builtin->builder().variant();
    variant.all_fields = true;
    builtin = &compiled.builtin_kernels(variant);
    simulator->change_layouts();
  }
  return own;
}

size_t EmitterContext::capacity() const {
  if (instance.density == 1) return static_cast<size_t>(record.capacity);
  // The births of `burst` and `fx.emit` are not thinned, so an emitter that has no others keeps its room.
  if (instance.density == 0 || (instance.density < 1 && !has_schedule())) return static_cast<size_t>(record.capacity);
  const double wanted = std::ceil(static_cast<double>(record.capacity) * instance.density);
  return static_cast<size_t>(std::min<double>(wanted, max_capacity));
}

Emitter::Emitter(CompiledEmitter& compiled, InstanceState& instance, uint64_t seed, double time,
                 const ReloadSource<Emitter>* source)
    : spawner_(compiled.description, time, &instance.memory),
      context_(compiled, instance, seed),
      spawn_events_(&instance.memory),
      after_setup_(context_.record) {
  EmitterRecord& record = context_.record;
  spawner_.use_params(instance.params);
  follow_params();
  context_.frame.keep_position();
  if (compiled.plugin != nullptr || !compiled.description.children.empty())
    context_.queue.emplace(compiled, context_.frame, instance, record.capacity);
  if (compiled.plugin != nullptr) {
    if (source != nullptr && source->from.can_share_script(context_, source->changed)) {
      share_script(source->from);
    } else {
      load_script();
    }
    if (!std::exchange(compiled.script_linted, true)) {
      lint(context_.script->source(), compiled.effect, compiled.description, context_.obstacles() != nullptr);
      if (const StandIn* stand_in = StandIn::owner_of(compiled.functions))
        stand_in->warn_if_helper_of(context_.script->source());
    }
  }
  after_setup_ = record;
  if (source != nullptr) {
    record = source->from.context_.record;
    record.take_changes(source->from.after_setup_, after_setup_);
    release_bindings(source->from, record, after_setup_);
    follow_params();
  }
  if (!compiled.moves_linted && record.integrate != 0) lint_moves();
  context_.frame.keep_position();
  if (instance.density != 1) spawner_.set_density(instance.density, time);
  if (record.rate != 0) spawner_.set_rate(record.rate, time);

  const bool keeps_state = context_.script && context_.program() == nullptr;
  instance.needs_calling_thread |= keeps_state || compiled.gpu;
  ticks_ = keeps_state || context_.defines(Hook::tick) || record.per_metre > 0 || spawner_.counts_distance() ||
           follows_params_;
  make_simulator(keeps_state || compiled.gpu || (source != nullptr && needs_all_fields_for(source->from)));
  if (source != nullptr) {
    spawner_.migrate_from(source->from.spawner_, time);
    take_contents_of(source->from);
  }
  note_schedule();
}

void Emitter::load_script() {
  context_.script.emplace(context_.compiled, context_.instance, *context_.queue,
                          context_.frame.key(RngStream::top_level));
  awaits_stop_ = context_.defines(Hook::on_stop);
  if (!context_.defines(Hook::setup)) return;
  prepare_record();
  if (context_.program() != nullptr) {
    const Stopwatch watch = context_.time(Hook::setup);
    StateProgram::Lane only = lane(RngStream::setup);
    context_.script->run_setup(only);
    if (!only.bailed) return;
  }
  interpret(Hook::setup, RngStream::setup);
}

void Emitter::follow_params() {
  for (const Binding& binding : context_.compiled.description.bindings.all) {
    double* const field = context_.record.field_of(binding);
    if (field == nullptr) continue;
    *field = binding.value(context_.instance.params);
    follows_params_ = true;
  }
}

// With a script state, the Specialiser does this.
void Emitter::lint_moves() {
  const StateProgram* const program = context_.program();
  if (program == nullptr || !program->defines(Hook::update)) return;
  context_.compiled.moves_linted = true;
  warn_of_double_move(program->script(), &program->callback(Hook::update).specialised());
}

void Emitter::make_simulator(bool all_fields) {
  CompiledEmitter& compiled = context_.compiled;
  context_.builtin = &compiled.builtin_kernels(
      {.integrate = context_.record.integrate != 0,
       .on_hit = context_.defines(Hook::on_hit),
       .obstacles = context_.obstacles() != nullptr || compiled.description.has_collider(Collider::Type::mesh),
       .saves_previous =
           context_.instance.interpolate || compiled.description.look.trail || !compiled.description.children.empty(),
       .all_fields = all_fields});
  if (compiled.gpu) {
    gpu_ = std::make_unique<GpuSimulator>(context_);
  } else {
    cpu_.emplace(context_);
  }
  context_.simulator = &simulator();
}

void Emitter::prepare_record() {
  context_.record.time = context_.frame.step().start;
  context_.record.alive = context_.simulator != nullptr ? static_cast<int64_t>(simulator().count_for_tick()) : 0;
  context_.record.stopped = context_.instance.stopped ? 1 : 0;
  context_.queue->set_caller_to_emitter();
}

StateProgram::Lane Emitter::lane(RngStream stream) {
  return {context_.script->block(), context_.instance.params.data(), &context_.record, context_.frame.key(stream),
          &*context_.queue};
}

void Emitter::interpret(Hook hook, RngStream stream) {
  const Stopwatch watch = context_.time(hook);
  Script& script = context_.interpreter();
  const EmitterRecord before = context_.record;
  const auto fields = context_.record.columns();
  double dt = context_.frame.step().dt;
  const pm_column dt_column{&dt, 0};
  const std::array<const pm_column*, 2> arguments{fields.data(), &dt_column};
  try {
    script.call(static_cast<size_t>(hook), 1, arguments.data(), context_.frame.key(stream), nullptr);
    context_.record.check(context_.compiled.description, hook, before);
  } catch (const Error&) {
    context_.record = before;  // a reload will carry on from this record
    throw;
  }
}

// It is finished before `begin_tick`, which a bail of `tick` repeats. So a position that it sets is taken at once.
bool Emitter::run_on_stop(std::vector<compiler::Bits>& scratch, bool on_calling_thread) {
  if (!stop_is_due()) return true;
  context_.frame.keep_position();
  prepare_record();
  StateProgram::Lane only = lane(RngStream::on_stop);
  const StateProgram* const program = context_.program();
  if (program != nullptr) {
    const Stopwatch watch = context_.time(Hook::on_stop);
    program->run(Hook::on_stop, {&only, 1}, scratch);
  }
  if (program == nullptr || only.bailed) {
    if (!on_calling_thread) return false;
    context_.script->refresh();
    interpret(Hook::on_stop, RngStream::on_stop);
  }
  awaits_stop_ = false;
  return true;
}

std::optional<StateProgram::Lane> Emitter::begin_tick() {
  context_.frame.keep_position();
  if (follows_params_) follow_params();
  if (context_.program() == nullptr || !context_.defines(Hook::tick)) return std::nullopt;
  prepare_record();
  return lane(RngStream::tick);
}

bool Emitter::finish_tick(bool has_run, bool on_calling_thread) {
  const EmitterRecord& record = context_.record;
  const TimeStep& step = context_.frame.step();
  if (context_.script && context_.program() == nullptr) context_.script->begin_step();
  if (context_.defines(Hook::tick)) {
    if (!has_run) {
      if (!on_calling_thread) return false;
      prepare_record();
      interpret(Hook::tick, RngStream::tick);
    }
  }
  if (follows_params_ || context_.defines(Hook::tick)) spawner_.set_rate(record.rate, step.start);
  if (record.per_metre > 0 || spawner_.counts_distance())
    spawner_.set_travel(record.per_metre, record.per_metre > 0 ? length_of(context_.frame.travel()) : 0, step);
  note_schedule();
  return true;
}

bool Emitter::advance(Launcher& launcher) {
  // The `tick` of this emitter or of a later one may have set a param.
  if (context_.instance.needs_calling_thread && context_.script) context_.script->refresh();
  if (shifted_) follow(context_.frame.origin());
  shifted_ = false;
  return gpu_ ? gpu_->advance(launcher) : cpu_->advance(launcher);
}

bool Emitter::spawn_due(Launcher& launcher) {
  if (births_held_) {
    Spawner::Times none;
    simulator().drop_births(spawner_.take(context_.frame.step(), 0, none));
    note_schedule();
    return true;
  }
  has_own_births_ = true;
  if (context_.frame.may_be_far() && !simulator().is_spawning()) follow(context_.frame.frame_at(1).position);
  const bool done = simulator().spawn(spawner_, launcher);
  note_schedule();
  return done;
}

bool Emitter::spawn_children(Launcher& launcher) {
  if (spawn_events_.empty()) return true;
  const auto is_from_emitter = [](const SpawnEvent& event) {
    return event.queued->caller == QueuedEvent::from_emitter;
  };
  if (const SpawnEvent& first = spawn_events_.front(); !has_own_births_ && !simulator().is_spawning())
    follow(is_from_emitter(first) ? first.queued->position : first.sender->origin());

  // Particles that `setup` or `tick` emits rotate with the effect. A particle's children keep the world's axes.
  const auto axes_of = [&](const SpawnEvent& event) {
    return is_from_emitter(event) ? context_.instance.to.rotation : no_rotation;
  };
  while (spawned_events_ < spawn_events_.size()) {
    const std::span<const SpawnEvent> rest = std::span(spawn_events_).subspan(spawned_events_);
    const Quaternion axes = axes_of(rest.front());
    const auto end = std::ranges::find_if(rest, [&](const SpawnEvent& event) { return axes_of(event) != axes; });
    context_.frame.set_child_axes(axes);
    if (!simulator().spawn_children({rest.begin(), end}, launcher)) return false;
    spawned_events_ += end - rest.begin();
  }
  context_.frame.set_child_axes(std::nullopt);
  spawn_events_.clear();
  spawned_events_ = 0;
  return true;
}

void Emitter::follow(const Vector& point) {
  EmitterFrame& frame = context_.frame;
  const Vector origin = frame.origin_for(point);
  if (origin == frame.origin()) return;
  if (!frame.local()) simulator().shift(frame.origin() - origin);
  frame.set_origin(origin);
}

// The rows stay as they are until the next step, when the GPU can be used.
void Emitter::shift(const Vector& travel) {
  context_.frame.set_origin(context_.frame.origin() + travel);
  if (context_.queue) context_.queue->shift(travel);
  shifted_ = true;
}

void Emitter::warn_of_fraction(size_t target) {
  if (context_.compiled.warned_of_fraction.exchange(true)) return;
  const std::string& name = context_.compiled.effect.emitters[target].name;
  context_.instance.held.push_back(
      {Severity::warning, emit_call_for(context_.script->source(), name),
       fmt::format(
           "fx.emit rounds its count down, so a count between 0 and 1 gives no births; for a steady stream from "
           "each particle, give the emitter children = [{{ emitter = \"{}\", rate = ... }}], or else add fx.rand() to "
           "the count",
           printable(name))});
}

void Emitter::skip_births() {
  Spawner::Times none;
  spawner_.take(context_.frame.step(), 0, none);
  note_schedule();
}

void Emitter::clear() {
  simulator().clear();
  if (context_.queue) context_.queue->drop();
}

void Emitter::fail_with_current_exception() {
  failed_ = context_.instance.failed = true;
  spawn_events_.clear();
  if (context_.queue) context_.queue->drop();
  const auto hold = [&](const char* why) {
    context_.instance.held.push_back({Severity::error, context_.compiled.description.where, why});
  };
  try {
    throw;
  } catch (const Error& error) {
    context_.instance.held.push_back(error.diagnostic());
  } catch (const std::bad_alloc&) {
    hold("there is not enough memory for this emitter; lower its capacity");
  } catch (const std::exception& fault) {
    hold(fault.what());
  } catch (...) {
    hold("one of the program's callbacks threw an exception");
  }
}

bool Emitter::finished(double time) const {
  if (failed_) return !spawner_.pending(time);
  return !stop_is_due() && simulator().empty() && !spawner_.pending(time) &&
         (!context_.queue || context_.queue->empty());
}

BoundingBox Emitter::measure() const {
  const Look& look = context_.compiled.description.look;
  if (!gpu_) return bounds_of(cpu_->particles(), cpu_->trails(), look);
  return bounds_of(gpu_->contents(Readback::particles).particles, nullptr, look);
}

EmitterState Emitter::state(Readback detail) const {
  const ParticleSimulator::Contents contents = gpu_ ? gpu_->contents(detail) : cpu_->contents(detail);
  return {.description = context_.compiled.description,
          .particles = contents.particles,
          .gpu = contents.gpu,
          .language = context_.compiled.language,
          .alive = contents.alive,
          .born = contents.totals.ids - contents.totals.dropped,
          .dropped = contents.totals.dropped,
          .lost = contents.totals.lost,
          .trails = contents.trails,
          .previous_frame = context_.frame.to_world(0),
          .frame = context_.frame.to_world(1),
          .previous_position = context_.frame.previous_position(),
          .position = context_.record.position,
          .failed = failed_,
          .seconds = context_.instance.timed ? context_.seconds : decltype(context_.seconds){}};
}

std::vector<CallbackStatus> Emitter::callbacks() {
  const CompiledEmitter& compiled = context_.compiled;
  const std::optional<Reason> keeps_state = context_.script ? context_.script->reason() : std::nullopt;
  std::vector<CallbackStatus> statuses;
  for (const Hook hook : emitter_hooks) {
    if (!context_.defines(hook)) continue;
    const Tier on_cpu = compiled.backend == codegen::Backend::jit ? Tier::jit : Tier::vector;
    const Tier own = compiled.plugin->native() ? Tier::native : Tier::interpreted;
    statuses.push_back({name_of(hook), context_.program() != nullptr ? on_cpu : own, keeps_state});
  }
  const bool has_no_row = keeps_state && statuses.empty();
  simulator().add_callbacks(statuses);
  if (has_no_row) statuses.push_back({"state", Tier::interpreted, keeps_state});
  for (CallbackStatus& status : statuses) {
    if (status.reason) status.reason->where = compiled.files->located(status.reason->where);
  }
  return statuses;
}

std::string Emitter::dump_ir() {
  std::string text;
  for (const Hook hook : emitter_hooks) {
    if (context_.program() != nullptr && context_.defines(hook)) text += context_.program()->dump_ir(hook);
  }
  return text + simulator().dump_ir();
}

}  // namespace polymote
