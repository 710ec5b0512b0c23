#include "particles/emitter.hpp"

#include <algorithm>
#include <cmath>

#include "particles/cpu_swarm.hpp"
#include "particles/gpu_swarm.hpp"
#include "particles/slips.hpp"

namespace polymote {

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
      timesheet_{household.options.timed} {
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
  journey_.begin({}, options.pose, options.pose);
  births_.set_rate(dense(record_.rate), household.time);
  make_swarm(options);
  if (succession != nullptr) carry_on_from(succession->from, household.time);
}

void Emitter::load_script() {
  script_ = std::make_shared<EmitterScript>(plan_, params_, journey_.key(Stream::top_level));
  script_->script.send_to(requests_);
  if (defines(Hook::setup)) call(Hook::setup, Stream::setup);
}

void Emitter::make_swarm(const InstanceOptions& options) {
  const double capacity = std::min<double>(std::ceil(static_cast<double>(record_.capacity) * density_), max_capacity);
  const Swarm::Setting setting{.plan = plan_,
                               .script = script_ ? &script_->script : nullptr,
                               .requests = requests_,
                               .journey = journey_,
                               .timesheet = timesheet_,
                               .capacity = static_cast<size_t>(capacity),
                               .integrate = record_.integrate != 0,
                               .keep_history = options.keep_history,
                               .obstacles = journey_.local() ? nullptr : options.obstacles};
  if (plan_.gpu) {
    swarm_ = std::make_unique<GpuSwarm>(setting);
  } else {
    swarm_ = std::make_unique<CpuSwarm>(setting);
  }
}

void Emitter::call(Hook hook, Stream stream) {
  const Stopwatch watch = timesheet_.time(hook);
  record_.time = journey_.step().start;
  record_.alive = swarm_ ? static_cast<int64_t>(swarm_->count_for_tick()) : 0;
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
    script_->script.begin_step();
  }
  if (ticks_) {
    call(Hook::tick, Stream::tick);
    births_.set_rate(dense(record_.rate), step.start);
  }
  journey_.settle();
  const Vector travel = record_.per_metre > 0 ? journey_.travel() : Vector{};
  births_.set_travel(dense(record_.per_metre), std::sqrt(dot(travel, travel)), step);
}

void Emitter::bear_children() {
  // What `setup` and `tick` ask for turns with the effect, and a particle's children keep the world's axes.
  const auto axes_of = [&](const Brood& brood) {
    return brood.request->caller == Request::from_emitter ? journey_.frame_at(1).rotation : no_rotation;
  };
  for (auto first = broods_.begin(); first != broods_.end();) {
    const Quaternion axes = axes_of(*first);
    const auto end = std::find_if(first, broods_.end(), [&](const Brood& brood) { return axes_of(brood) != axes; });
    journey_.set_child_axes(axes);
    swarm_->bear_children({first, end});
    first = end;
  }
  broods_.clear();
}

void Emitter::clear() {
  swarm_->clear();
  requests_.drop();
}

void Emitter::fail() {
  failed_ = true;
  broods_.clear();
  requests_.drop();
}

bool Emitter::finished(double time) const { return swarm_->empty() && !births_.pending(time) && requests_.empty(); }

EmitterState Emitter::state(Detail detail) const {
  const Swarm::Contents contents = swarm_->contents(detail);
  return {.description = plan_.description,
          .particles = contents.particles,
          .gpu = contents.gpu,
          .language = plan_.plugin != nullptr ? plan_.plugin->language() : "",
          .alive = contents.alive,
          .born = contents.totals.ids - contents.totals.dropped,
          .dropped = contents.totals.dropped,
          .lost = contents.totals.lost,
          .trails = contents.trails,
          .earlier_frame = journey_.space_at(0),
          .frame = journey_.space_at(1),
          .failed = failed_,
          .seconds = timesheet_.seconds};
}

std::vector<CallbackStatus> Emitter::callbacks() {
  std::vector<CallbackStatus> statuses;
  for (const Hook hook : {Hook::setup, Hook::tick}) {
    if (!defines(hook)) continue;
    statuses.push_back(
        {hook_names[static_cast<size_t>(hook)], plan_.plugin->native() ? Tier::native : Tier::interpreted});
  }
  swarm_->add_callbacks(statuses);
  return statuses;
}

void Emitter::list_files(FileSet& files) const {
  if (script_) script_->script.list_files(files);
}

}  // namespace polymote
