#include "particles/effect.hpp"

#include <algorithm>

#include "particles/emitter.hpp"

namespace polymote {

Effect::Effect(Runtime& runtime, EffectDescription description, Tier tier) : description_(std::move(description)) {
  for (const EmitterDescription& emitter : description_.emitters) {
    plans_.push_back(std::make_unique<EmitterPlan>(runtime, description_, emitter, tier));
  }
}

Effect::~Effect() = default;

Instance::Instance(Effect& effect, uint64_t seed, const InstanceOptions& options)
    : effect_(effect), pose_(options.pose), next_pose_(options.pose) {
  for (const Param& param : description().params) params_.push_back(param.value);
  for (const auto& plan : effect.plans_) emitters_.push_back(std::make_unique<Emitter>(*plan, params_, seed, options));
}

Instance::~Instance() = default;

bool Instance::step() {
  const Step step(steps_++, description().steps_per_second);
  for (const auto phase : {&Emitter::tick, &Emitter::advance, &Emitter::give_birth, &Emitter::end_step}) {
    for (size_t i = 0; i < emitters_.size(); ++i) {
      Emitter& emitter = *emitters_[i];
      try {
        if (!emitter.failed()) (emitter.*phase)(step);
      } catch (const Error& error) {
        emitter.fail();
        effect_.plans_[i]->runtime.options.report(error.diagnostic());
      }
    }
  }
  return std::none_of(emitters_.begin(), emitters_.end(), [](const auto& emitter) { return emitter->failed(); });
}

bool Instance::finished() const {
  return std::all_of(emitters_.begin(), emitters_.end(),
                     [&](const auto& emitter) { return emitter->finished(time()); });
}

EmitterState Instance::emitter(size_t index) const { return emitters_.at(index)->state(); }

std::vector<CallbackStatus> Instance::callbacks(size_t emitter) { return emitters_.at(emitter)->callbacks(); }

std::string Instance::dump_ir(size_t emitter) { return emitters_.at(emitter)->dump_ir(); }

}  // namespace polymote
