// Instances and emitters that carry on from their predecessors.
#include <algorithm>

#include "particles/emitter.hpp"

namespace polymote {
namespace {

template <class Named>
std::optional<size_t> index_of(const std::vector<Named>& all, const std::string& name) {
  const auto found = std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == name; });
  if (found == all.end()) return std::nullopt;
  return found - all.begin();
}

template <class Named>
bool have_same_names(const std::vector<Named>& a, const std::vector<Named>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Named& x, const Named& y) { return x.name == y.name; });
}

/// Attributes go by name, and a new one has its start value.
void copy_rows(Columns& to, const EmitterDescription& now, const Columns& from, const EmitterDescription& before,
               size_t count) {
  to.reserve(count);
  to.grow(count);
  const auto copy = [&](size_t array, std::span<const float> values) {
    std::copy_n(values.begin(), count, to.float_array(array));
  };
  for (size_t field = 0; field < field::first_attribute; ++field) copy(field, from.floats(field));
  for (size_t i = 0; i < now.attributes.size(); ++i) {
    if (const auto earlier = index_of(before.attributes, now.attributes[i].name)) {
      copy(field::first_attribute + i, from.floats(field::first_attribute + *earlier));
    } else {
      std::fill_n(to.float_array(field::first_attribute + i), count, static_cast<float>(now.attributes[i].value));
    }
  }
  std::copy_n(from.ids().begin(), count, static_cast<int64_t*>(to.at(to.id_array(), 0)));
  std::copy_n(from.births().begin(), count, static_cast<double*>(to.at(to.birth_array(), 0)));
  for (size_t i = 0; to.has(extra::history) && i < history_fields.size(); ++i) {
    copy(to.extra_array(extra::history + i), from.earlier(history_fields[i]));
  }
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
  const EmitterDescription& before = earlier.plan_.description;
  births_.carry_on_from(earlier.births_, time);
  births_.set_rate(dense(record_.rate), time);
  requests_.carry_on_from(earlier.requests_);
  next_id_ = earlier.next_id_;
  dropped_ = earlier.dropped_;
  lost_ = earlier.lost_;
  seconds_ = earlier.seconds_;

  // All live particles stay, even above a lower capacity; but not those whose `init` failed.
  const size_t count = std::min(earlier.particles_.size(), earlier.first_unfinished_);
  copy_rows(particles_, plan_.description, earlier.particles_, before, count);
  if (trails_ && earlier.trails_ && trails_->slice_count() == earlier.trails_->slice_count()) {
    *trails_ = *earlier.trails_;
    std::copy_n(earlier.particles_.trail_slots().begin(), count, particles_.trail_slots().begin());
  }
  if (graveyard_ && earlier.graveyard_) {
    const Columns& fallen = earlier.graveyard_->fallen();
    copy_rows(graveyard_->fallen(), plan_.description, fallen, before, fallen.size());
  }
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
    const auto index = index_of(before.params, param.name);
    const bool stays = index && before.params[*index].value == param.value;
    params_.push_back(stays ? std::clamp(earlier.params_[*index], param.min, param.max) : param.value);
  }

  InstanceOptions placed = options;
  placed.pose = pose_;
  const Emitter::Household household{params_, *events_, seed_, placed, time()};
  for (const auto& plan : effect.plans_) {
    if (const auto index = index_of(before.emitters, plan->description.name)) {
      const Succession<Emitter> own{*earlier.emitters_[*index], succession.changed};
      emitters_.push_back(std::make_unique<Emitter>(*plan, household, &own));
    } else {
      emitters_.push_back(std::make_unique<Emitter>(*plan, household));
    }
  }
  if (stopped_) stop();
}

}  // namespace polymote
