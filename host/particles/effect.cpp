#include "particles/effect.hpp"

#include <algorithm>
#include <cmath>

#include "base/links.hpp"
#include "particles/emitter.hpp"
#include "particles/event_log.hpp"
#include "particles/slips.hpp"

namespace polymote {
namespace {

void check_links_of_look(const EmitterDescription& emitter, Links links) {
  const auto check_texture = [&](const auto& look) {
    if (const auto* file = std::get_if<std::filesystem::path>(&look.texture))
      check_links(links, *file, look.texture_where);
  };
  check_links(links, emitter.look.shader, emitter.where);
  check_texture(emitter.look);
  if (emitter.look.trail) check_texture(*emitter.look.trail);
}

}  // namespace

Effect::Effect(Runtime& runtime, EffectDescription description, Tier tier)
    : Effect(runtime, std::move(description),
             [tier](const auto&, const auto& emitter) { return tier_for(emitter, tier); }) {}

Effect::Effect(Runtime& runtime, EffectDescription description, const TierOf& tier_of)
    : description_(std::move(description)) {
  warn_of_slips(description_, runtime.options.report);
  for (const EmitterDescription& emitter : description_.emitters) {
    check_links_of_look(emitter, links_for(runtime.options.allow_trusted));
    plans_.push_back(std::make_unique<EmitterPlan>(runtime, description_, emitter, tier_of(description_, emitter)));
  }
}

Effect::~Effect() = default;

bool Effect::is_reachable() const {
  return std::all_of(plans_.begin(), plans_.end(),
                     [](const auto& plan) { return !plan->gpu || plan->gpu->is_current(); });
}

Instance::Instance(Effect& effect, uint64_t seed, const InstanceOptions& options)
    : effect_(effect),
      events_(std::make_unique<EventLog>()),
      seed_(seed),
      pose_(options.pose),
      next_pose_(options.pose) {
  for (const Param& param : description().params) params_.push_back(param.value);
  std::copy(options.params.begin(), options.params.end(), params_.begin());
  const Emitter::Household household{params_, *events_, seed, options, 0};
  for (const auto& plan : effect.plans_) emitters_.push_back(std::make_unique<Emitter>(*plan, household));
  if (!options.playing) {
    stop();
    return;
  }
  const auto prewarm = static_cast<uint64_t>(std::llround(description().prewarm * description().steps_per_second));
  while (steps_ < prewarm && step()) continue;
  if (prewarm > 0) settle();
  prewarm_steps_ = steps_;
  events_->forget();
}

Instance::~Instance() = default;

template <class Work>
void Instance::for_each_emitter(Work work) {
  for (size_t i = 0; i < emitters_.size(); ++i) {
    Emitter& emitter = *emitters_[i];
    try {
      if (!emitter.failed()) work(emitter);
    } catch (const Error& error) {
      emitter.fail();
      effect_.plans_[i]->runtime.options.report(error.diagnostic());
    }
  }
}

bool Instance::step() {
  const Step step(steps_++, description().steps_per_second);
  events_->begin_step();
  for_each_emitter([&](Emitter& emitter) { emitter.tick(step, pose_, next_pose_); });
  pose_ = next_pose_;
  for_each_emitter([](Emitter& emitter) { emitter.swarm().advance(); });
  for_each_emitter([](Emitter& emitter) { emitter.swarm().give_birth(emitter.births()); });
  for_each_emitter([](Emitter& emitter) { emitter.swarm().mourn(); });
  serve_requests();
  for_each_emitter([](Emitter& emitter) { emitter.swarm().end_step(); });

  bool sound = true;
  for (const auto& emitter : emitters_) {
    if (!emitter->failed()) continue;
    sound = false;
    // Or they would all come at once when it is mended.
    emitter->births().take(step, {});
  }
  return sound;
}

bool Instance::settle() {
  for_each_emitter([](Emitter& emitter) { emitter.swarm().settle(); });
  return !failed();
}

bool Instance::failed() const {
  return std::any_of(emitters_.begin(), emitters_.end(), [](const auto& emitter) { return emitter->failed(); });
}

void Instance::serve_requests() {
  for (size_t sender = 0; sender < emitters_.size(); ++sender) {
    if (emitters_[sender]->failed()) continue;
    Requests& requests = emitters_[sender]->requests();
    for (const Request& request : requests.take()) {
      if (request.is_event) {
        events_->add(request.target, sender, {request.position[0], request.position[1], request.position[2]});
      } else if (Emitter& target = *emitters_[request.target]; !target.failed()) {
        target.expect(requests.brood(request));
      }
    }
  }
  for_each_emitter([](Emitter& emitter) { emitter.bear_children(); });
}

void Instance::stop() {
  stopped_ = true;
  for (const auto& emitter : emitters_) emitter->births().stop();
}

void Instance::play() {
  stopped_ = false;
  for (const auto& emitter : emitters_) emitter->births().restart(time());
}

void Instance::burst(size_t emitter, uint64_t count) { emitters_.at(emitter)->births().add_burst(count); }

void Instance::clear() {
  for (const auto& emitter : emitters_) emitter->clear();
}

void Instance::compile_ahead() {
  for (const auto& emitter : emitters_) {
    if (!emitter->failed()) emitter->swarm().compile_ahead();
  }
}

std::span<const Event> Instance::events() const { return events_->of_step(); }

EventCounts Instance::event_counts() const { return events_->counts(); }

bool Instance::finished() const {
  return std::all_of(emitters_.begin(), emitters_.end(),
                     [&](const auto& emitter) { return emitter->finished(time()); });
}

bool Instance::spent() const {
  return std::all_of(emitters_.begin(), emitters_.end(), [&](const auto& emitter) {
    return emitter->failed() ? !emitter->births().pending(time()) : emitter->finished(time());
  });
}

EmitterState Instance::emitter(size_t index, Detail detail) const { return emitters_.at(index)->state(detail); }

std::vector<CallbackStatus> Instance::callbacks(size_t emitter) { return emitters_.at(emitter)->callbacks(); }

void Instance::list_files(FileSet& files) const {
  for (const auto& emitter : emitters_) emitter->list_files(files);
}

std::string Instance::dump_ir(size_t emitter) { return emitters_.at(emitter)->swarm().dump_ir(); }

std::string Instance::dump_glsl(size_t emitter) { return emitters_.at(emitter)->swarm().dump_glsl(); }

}  // namespace polymote
