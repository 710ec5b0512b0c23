// Hot reload: how a new instance and its emitters take over the state of the old ones.
#include <algorithm>

#include "common/fixed_step_clock.hpp"
#include "common/text/names.hpp"
#include "runtime/sim/data/data_history.hpp"
#include "runtime/sim/emitter.hpp"

namespace polymote {
namespace {

template <class Named>
bool have_same_names(const std::vector<Named>& a, const std::vector<Named>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Named& x, const Named& y) { return x.name == y.name; });
}

bool have_same_values(const std::vector<DataEntry>& a, const std::vector<DataEntry>& b) {
  return have_same_names(a, b) && std::ranges::equal(a, b, {}, &DataEntry::value, &DataEntry::value);
}

}  // namespace

bool Emitter::can_share_script(const EmitterContext& later, const FileSet& changed) const {
  const CompiledEmitter& compiled = context_.compiled;
  return context_.script && !failed_ && later.compiled.description.script == compiled.description.script &&
         later.compiled.description.paths == compiled.description.paths &&
         later.compiled.functions == compiled.functions && later.compiled.wide_positions == compiled.wide_positions &&
         !context_.script->source().has_read(changed) &&
         have_same_names(later.compiled.description.attributes, compiled.description.attributes) &&
         have_same_names(later.compiled.effect.params, compiled.effect.params) &&
         (!context_.defines(Hook::setup) || have_same_values(later.compiled.effect.data, compiled.effect.data)) &&
         std::ranges::equal(later.instance.given(), context_.instance.given());
}

void Emitter::share_script(const Emitter& earlier) {
  context_.script.emplace(context_.compiled, context_.instance, *context_.queue, *earlier.context_.script);
  awaits_stop_ = earlier.awaits_stop_;
  // `setup` does not run again, so what it set stands, unless the file has changed that.
  EmitterRecord after_setup = earlier.after_setup_;
  after_setup.take_changes(EmitterRecord(earlier.context_.compiled.description), context_.record);
  release_bindings(earlier, after_setup, context_.record);
  context_.record = after_setup;
}

void Emitter::release_bindings(const Emitter& earlier, EmitterRecord& record, EmitterRecord source) {
  for (const Binding& binding : earlier.context_.compiled.description.bindings.all) {
    if (double* const field = record.field_of(binding)) *field = *source.field_of(binding);
  }
}

// Live particles keep their values, even of a field that the new files make a constant.
bool Emitter::needs_all_fields_for(const Emitter& earlier) const {
  if (earlier.simulator().empty()) return false;
  const EmitterDescription& now = context_.compiled.description;
  const FieldUse use = context_.compiled.fields_in_use();
  if (!use.moves && earlier.context_.builtin->builder().moves_particles()) return true;
  const ColumnLayout& before = earlier.context_.builtin->layouts().fields;
  for (size_t field = 0; field < field::first_attribute + now.attributes.size(); ++field) {
    const std::optional<size_t> match = matching_field(field, now, earlier.context_.compiled.description);
    if (!use.stored[field] && match && (before.stores(*match) || before.constant(*match) != start_constant(now, field)))
      return true;
  }
  return false;
}

void Emitter::take_contents_of(const Emitter& earlier) {
  if (context_.queue && earlier.context_.queue) context_.queue->migrate_from(*earlier.context_.queue);
  context_.seconds = earlier.context_.seconds;
  context_.frame.set_origin(earlier.context_.frame.origin());
  shifted_ = earlier.shifted_;
  has_own_births_ = earlier.has_own_births_;
  simulator().migrate_from(earlier.simulator().contents(Readback::particles), earlier.context_.compiled.description);
}

void Instance::take_place_of(const Instance& earlier) {
  state_.from = state_.to = pose_ = earlier.pose_;
  next_pose_ = earlier.next_pose_;
  scaled_ = earlier.scaled_;
  state_.to_world = earlier.state_.to_world;
  state_.shifted = earlier.state_.shifted;
  state_.density = earlier.state_.density;
  state_.first_random_step = earlier.state_.first_random_step;
  state_.retired = earlier.state_.retired;
  state_.stopped = earlier.state_.stopped;
  stopped_ = earlier.stopped_;
  state_.log.copy_names(earlier.state_.log);
}

Instance::Instance(Effect& effect, const ReloadSource<Instance>& source, const InstanceOptions& options)
    : Instance(effect, source.from.seed_, options, Empty{}) {
  const Instance& earlier = source.from;
  const EffectDescription& before = earlier.description();
  steps_ = rescaled_steps(earlier.steps_, before.steps_per_second, description().steps_per_second);
  prewarm_steps_ = rescaled_steps(earlier.prewarm_steps_, before.steps_per_second, description().steps_per_second);
  take_place_of(earlier);
  if (collides_with_data_ && earlier.state_.data_history)
    state_.data_history = earlier.state_.data_history->carried_over(before, description(), state_.data);

  // A value that has been set while playing stays, unless the file has changed that param.
  for (const Param& param : description().params) {
    const auto index = index_named(before.params, param.name);
    const bool stays = index && before.params[*index].value == param.value;
    state_.params.push_back(stays ? std::clamp(earlier.params()[*index], param.min, param.max) : param.value);
    if (!earlier.state_.given_params.empty())
      state_.given_params.push_back(stays ? std::clamp(earlier.given_params()[*index], param.min, param.max)
                                          : param.value);
  }

  for (size_t index = 0; index < description().emitters.size(); ++index) {
    if (const auto match = index_named(before.emitters, description().emitters[index].name)) {
      const ReloadSource<Emitter> own{earlier.emitters_[*match], source.changed};
      add_emitter(index, &own);
    } else {
      add_emitter(index, nullptr);
    }
  }
  if (stopped_) stop();
}

}  // namespace polymote
