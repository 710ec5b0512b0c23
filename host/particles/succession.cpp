// Instances and emitters that carry on from their predecessors.
#include <algorithm>

#include "effect/names.hpp"
#include "particles/emitter.hpp"

namespace polymote {
namespace {

template <class Named>
bool have_same_names(const std::vector<Named>& a, const std::vector<Named>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Named& x, const Named& y) { return x.name == y.name; });
}

}  // namespace

bool Emitter::can_lend_script(const EmitterPlan& plan, std::span<const double> params, const FileSet& changed) const {
  return script_ && !failed_ && plan.description.script == plan_.description.script &&
         !script_->script.has_read(changed) &&
         have_same_names(plan.description.attributes, plan_.description.attributes) &&
         have_same_names(plan.effect.params, plan_.effect.params) &&
         std::equal(params.begin(), params.end(), params_.begin());
}

void Emitter::borrow_script(const Emitter& earlier) {
  script_ = earlier.script_;
  // `setup` does not run again, so what it set stands, unless the file has changed that.
  EmitterRecord set_up = earlier.set_up_;
  set_up.take_changes(EmitterRecord(earlier.plan_.description), record_);
  record_ = set_up;
}

void Emitter::carry_on_from(const Emitter& earlier, double time) {
  births_.carry_on_from(earlier.births_, time);
  births_.set_rate(dense(record_.rate), time);
  requests_.carry_on_from(earlier.requests_);
  timesheet_.seconds = earlier.timesheet_.seconds;
  swarm_->carry_on_from(earlier.swarm_->contents(Detail::particles), earlier.plan_.description);
}

Instance::Instance(Effect& effect, const Succession<Instance>& succession, const InstanceOptions& options)
    : effect_(effect),
      events_(std::make_unique<EventLog>()),
      seed_(succession.from.seed_),
      stopped_(succession.from.stopped_),
      pose_(succession.from.pose_),
      next_pose_(succession.from.next_pose_) {
  const Instance& earlier = succession.from;
  const EffectDescription& before = earlier.description();
  steps_ = rescaled_steps(earlier.steps_, before.steps_per_second, description().steps_per_second);
  prewarm_steps_ = rescaled_steps(earlier.prewarm_steps_, before.steps_per_second, description().steps_per_second);
  events_->carry_on_from(*earlier.events_);

  // A value that has been set while playing stays, unless the file has changed that param.
  for (const Param& param : description().params) {
    const auto index = index_named(before.params, param.name);
    const bool stays = index && before.params[*index].value == param.value;
    params_.push_back(stays ? std::clamp(earlier.params_[*index], param.min, param.max) : param.value);
  }

  InstanceOptions placed = options;
  placed.pose = pose_;
  const Emitter::Household household{params_, *events_, seed_, placed, time()};
  for (const auto& plan : effect.plans_) {
    if (const auto index = index_named(before.emitters, plan->description.name)) {
      const Succession<Emitter> own{*earlier.emitters_[*index], succession.changed};
      emitters_.push_back(std::make_unique<Emitter>(*plan, household, &own));
    } else {
      emitters_.push_back(std::make_unique<Emitter>(*plan, household));
    }
  }
  if (stopped_) stop();
}

}  // namespace polymote
