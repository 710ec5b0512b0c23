// Hot reload: how a new instance and its emitters take over the state of the old ones.
#include <algorithm>

#include "common/fixed_step_clock.hpp"
#include "common/text/names.hpp"
#include "runtime/sim/emitter.hpp"

namespace polymote {
namespace {

template <class Named>
bool have_same_names(const std::vector<Named>& a, const std::vector<Named>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Named& x, const Named& y) { return x.name == y.name; });
}

}  // namespace

bool Emitter::can_share_script(const CompiledEmitter& compiled, std::span<const double> params,
                               const FileSet& changed) const {
  return script_ && !failed_ && compiled.description.script == compiled_.description.script &&
         !script_->script.has_read(changed) &&
         have_same_names(compiled.description.attributes, compiled_.description.attributes) &&
         have_same_names(compiled.effect.params, compiled_.effect.params) &&
         std::equal(params.begin(), params.end(), params_.begin());
}

void Emitter::share_script(const Emitter& earlier) {
  script_ = earlier.script_;
  // `setup` does not run again, so what it set stands, unless the file has changed that.
  EmitterRecord after_setup = earlier.after_setup_;
  after_setup.take_changes(EmitterRecord(earlier.compiled_.description), record_);
  record_ = after_setup;
}

void Emitter::migrate_from(const Emitter& earlier, double time) {
  spawner_.migrate_from(earlier.spawner_, time);
  spawner_.set_rate(with_density(record_.rate), time);
  queue_.migrate_from(earlier.queue_);
  profile_.seconds = earlier.profile_.seconds;
  simulator_->migrate_from(earlier.simulator_->contents(Readback::particles), earlier.compiled_.description);
}

Instance::Instance(Effect& effect, const ReloadSource<Instance>& source, const InstanceOptions& options)
    : effect_(effect),
      log_(source.from.log_),
      seed_(source.from.seed_),
      stopped_(source.from.stopped_),
      pose_(source.from.pose_),
      next_pose_(source.from.next_pose_) {
  const Instance& earlier = source.from;
  const EffectDescription& before = earlier.description();
  steps_ = rescaled_steps(earlier.steps_, before.steps_per_second, description().steps_per_second);
  prewarm_steps_ = rescaled_steps(earlier.prewarm_steps_, before.steps_per_second, description().steps_per_second);
  log_.clear();  // only the names carry over

  // A value that has been set while playing stays, unless the file has changed that param.
  for (const Param& param : description().params) {
    const auto index = index_named(before.params, param.name);
    const bool stays = index && before.params[*index].value == param.value;
    params_.push_back(stays ? std::clamp(earlier.params_[*index], param.min, param.max) : param.value);
  }

  InstanceOptions placed = options;
  placed.pose = pose_;
  const Emitter::InstanceContext context{params_, log_, seed_, placed, time()};
  for (const auto& compiled : effect.emitters_) {
    if (const auto index = index_named(before.emitters, compiled->description.name)) {
      const ReloadSource<Emitter> own{*earlier.emitters_[*index], source.changed};
      emitters_.push_back(std::make_unique<Emitter>(*compiled, context, &own));
    } else {
      emitters_.push_back(std::make_unique<Emitter>(*compiled, context));
    }
  }
  if (stopped_) stop();
}

}  // namespace polymote
