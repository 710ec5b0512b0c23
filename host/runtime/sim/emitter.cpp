#include "runtime/sim/emitter.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/script/lint/lint.hpp"
#include "runtime/sim/cpu/cpu_simulator.hpp"
#include "runtime/sim/gpu/gpu_simulator.hpp"

namespace polymote {

Emitter::Emitter(CompiledEmitter& compiled, const InstanceContext& context, const ReloadSource<Emitter>* source)
    : compiled_(compiled),
      params_(context.params),
      density_(context.options.density),
      record_(compiled.description),
      after_setup_(record_),
      frame_(compiled.description, emitter_key(context.seed, compiled.description.name), record_.position,
             context.options.pose),
      queue_(compiled.sub_emitters, frame_, context.events, record_.capacity),
      spawner_(compiled.description, context.time),
      profile_{context.options.timed} {
  const InstanceOptions& options = context.options;
  if (source != nullptr && source->from.can_share_script(compiled, params_, source->changed)) {
    share_script(source->from);
  } else if (compiled.plugin != nullptr) {
    load_script();
  }
  if (script_ && !std::exchange(compiled.script_linted, true)) {
    lint(script_->script, compiled.effect, compiled.description, options.obstacles != nullptr && !frame_.local());
  }
  after_setup_ = record_;
  if (source != nullptr) {
    record_ = source->from.record_;
    record_.take_changes(source->from.after_setup_, after_setup_);
  }
  ticks_ = defines(Hook::tick);
  frame_.begin({}, options.pose, options.pose);
  spawner_.set_rate(with_density(record_.rate), context.time);
  make_simulator(options);
  if (source != nullptr) migrate_from(source->from, context.time);
}

void Emitter::load_script() {
  script_ = std::make_shared<EmitterScript>(compiled_, params_, frame_.key(RngStream::top_level));
  script_->script.send_to(queue_);
  if (defines(Hook::setup)) call(Hook::setup, RngStream::setup);
}

void Emitter::make_simulator(const InstanceOptions& options) {
  const double capacity = std::min<double>(std::ceil(static_cast<double>(record_.capacity) * density_), max_capacity);
  const Obstacles* const obstacles = frame_.local() ? nullptr : options.obstacles;
  const Variant variant{.integrate = record_.integrate != 0,
                        .on_hit = defines(Hook::on_hit),
                        .obstacles = obstacles != nullptr,
                        .saves_previous = compiled_.gpu && options.interpolate};
  const EmitterContext context{.compiled = compiled_,
                               .builtin = compiled_.builtin_kernels(variant),
                               .script = script_ ? &script_->script : nullptr,
                               .queue = queue_,
                               .frame = frame_,
                               .profile = profile_,
                               .capacity = static_cast<size_t>(capacity),
                               .interpolate = options.interpolate,
                               .obstacles = obstacles};
  if (compiled_.gpu) {
    simulator_ = std::make_unique<GpuSimulator>(context);
  } else {
    simulator_ = std::make_unique<CpuSimulator>(context);
  }
}

void Emitter::call(Hook hook, RngStream stream) {
  const Stopwatch watch = profile_.time(hook);
  record_.time = frame_.step().start;
  record_.alive = simulator_ ? static_cast<int64_t>(simulator_->count_for_tick()) : 0;
  const EmitterRecord before = record_;
  const auto fields = record_.columns();
  double dt = frame_.step().dt;
  const pm_column dt_column{&dt, 0};
  const std::array<const pm_column*, 2> arguments{fields.data(), &dt_column};
  queue_.set_caller_to_emitter();
  try {
    script_->script.call(static_cast<size_t>(hook), 1, arguments.data(), frame_.key(stream), nullptr);
    record_.check(compiled_.description, hook, before);
  } catch (const Error&) {
    record_ = before;  // a reload will carry on from this record
    throw;
  }
}

void Emitter::tick(const TimeStep& step, const Pose& from, const Pose& to) {
  frame_.begin(step, from, to);
  if (script_) {
    script_->environment.set_params(params_);
    script_->script.send_to(queue_);
    script_->script.use_files(compiled_.files);
    script_->script.begin_step();
  }
  if (ticks_) {
    call(Hook::tick, RngStream::tick);
    spawner_.set_rate(with_density(record_.rate), step.start);
  }
  frame_.build_uniforms();
  const Vector travel = record_.per_metre > 0 ? frame_.travel() : Vector{};
  spawner_.set_travel(with_density(record_.per_metre), std::sqrt(dot(travel, travel)), step);
}

void Emitter::spawn_children() {
  // Particles that `setup` or `tick` emits rotate with the effect. A particle's children keep the world's axes.
  const auto axes_of = [&](const SpawnEvent& event) {
    return event.queued->caller == QueuedEvent::from_emitter ? frame_.frame_at(1).rotation : no_rotation;
  };
  for (auto first = spawn_events_.begin(); first != spawn_events_.end();) {
    const Quaternion axes = axes_of(*first);
    const auto end =
        std::find_if(first, spawn_events_.end(), [&](const SpawnEvent& event) { return axes_of(event) != axes; });
    frame_.set_child_axes(axes);
    simulator_->spawn_children({first, end});
    first = end;
  }
  spawn_events_.clear();
}

void Emitter::clear() {
  simulator_->clear();
  queue_.drop();
}

void Emitter::fail() {
  failed_ = true;
  spawn_events_.clear();
  queue_.drop();
}

bool Emitter::finished(double time) const { return simulator_->empty() && !spawner_.pending(time) && queue_.empty(); }

EmitterState Emitter::state(Readback detail) const {
  const ParticleSimulator::Contents contents = simulator_->contents(detail);
  return {.description = compiled_.description,
          .particles = contents.particles,
          .gpu = contents.gpu,
          .language = compiled_.plugin != nullptr ? compiled_.plugin->language() : "",
          .alive = contents.alive,
          .born = contents.totals.ids - contents.totals.dropped,
          .dropped = contents.totals.dropped,
          .lost = contents.totals.lost,
          .trails = contents.trails,
          .previous_frame = frame_.space_at(0),
          .frame = frame_.space_at(1),
          .failed = failed_,
          .seconds = profile_.seconds};
}

std::vector<CallbackStatus> Emitter::callbacks() {
  std::vector<CallbackStatus> statuses;
  for (const Hook hook : {Hook::setup, Hook::tick}) {
    if (!defines(hook)) continue;
    statuses.push_back({name_of(hook), compiled_.plugin->native() ? Tier::native : Tier::interpreted});
  }
  simulator_->add_callbacks(statuses);
  return statuses;
}

}  // namespace polymote
