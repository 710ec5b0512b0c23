#include "tools/scene/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/files/files.hpp"
#include "common/maths/vector.hpp"
#include "common/stopwatch.hpp"
#include "common/text/text.hpp"
#include "runtime/script/lint/lint.hpp"
#include "tools/scene/behaviour.hpp"

namespace polymote {
namespace {

constexpr double focus_rate = 10;  // the share of its lag that the camera makes up in a second

/// The first effect has the scene's own seed, and no two of neighbouring seeds' effects have the same.
uint64_t seed_of_effect(uint64_t seed, size_t order) { return seed + order * 0x9e3779b97f4a7c15U; }

/// In a crowd, each object has left the cache by its next turn.
template <class Thing>
void prefetch(const Thing* thing) {
  constexpr size_t line_size = 64;
  if (thing == nullptr) return;
  for (size_t at = 0; at < sizeof(Thing); at += line_size)
    __builtin_prefetch(reinterpret_cast<const char*>(thing) + at);
}

}  // namespace

Object::Object(const ObjectDescription& own, Solids& solids) : description(own), body(own, solids) {}

Object::~Object() = default;

std::string Playing::path_of(size_t emitter) const {
  const std::string& own = instance.description().emitters[emitter].name;
  return object.empty() ? own : fmt::format("{}/{}/{}", object, name, own);
}

template <class Work>
void Scene::guarded(Object& object, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    stop(object, error.diagnostic());
  }
}

Scene::Scene(Runtime& runtime, SceneDescription description, SceneOptions options)
    : runtime_(runtime),
      description_(std::move(description)),
      keyboard_(std::move(options.keys)),
      timed_(options.timed) {
  load_effects(options);
  play_lone_effect(options);
  for (const ObjectDescription& object : description_.objects) objects_.emplace_back(object, solids_);
  for (Object& object : objects_) {
    object.body.get_clear();
    object.body.begin_step();
  }
  for (Object& object : objects_) {
    for (const Attachment& attachment : object.description.effects) attach(object, attachment, options);
  }
  for (Object& object : objects_) {
    const ObjectDescription& own = object.description;
    if (own.behaviour.empty()) continue;
    plugin_for(runtime_, *runtime_.open_files(), own.behaviour,
               own.behaviour_where);  // the lack of one is the scene's fault
    guarded(object, [&] { start_behaviour(object, options.seed, false); });
  }
  for (Object& object : objects_) {
    object.body.begin_step();
    for (const auto& effect : object.effects) effect->follow(object.body, true);
  }
  if (description_.follow) earlier_focus_ = focus_ = followed_position();
}

void Scene::load_effects(const SceneOptions& options) {
  for (const ScriptUse& script : script_uses(description_)) {
    if (!script.file.empty()) require_file(script.file, "script", script.where);
  }
  for (const EffectDescription& effect : description_.effects) {
    EffectDescription chosen = effect;
    for (EmitterDescription& emitter : chosen.emitters) {
      emitter.tier = options.tier_of ? options.tier_of(effect, emitter) : tier_for(emitter, options.tier);
    }
    effects_.emplace_back(runtime_, std::move(chosen), Tier::automatic);
  }
}

InstanceOptions Scene::instance_options(const SceneOptions& options) const {
  return {.interpolate = options.interpolate,
          .obstacles = solids_.empty() ? nullptr : &solids_,
          .timed = options.timed,
          .density = options.density};
}

void Scene::play_lone_effect(const SceneOptions& options) {
  if (!description_.lone_effect) return;
  if (!lone_effect_)
    lone_effect_ = std::make_unique<Instance>(effects_.front(), options.seed, instance_options(options));
  playing_.push_back({*lone_effect_});
}

void Scene::attach(Object& object, const Attachment& attachment, const SceneOptions& options) {
  object.effects.push_back(std::make_unique<AttachedEffect>(attachment, effects_[attachment.effect], object.body,
                                                            seed_of_effect(options.seed, playing_.size()),
                                                            instance_options(options)));
  playing_.push_back({object.effects.back()->instance(), object.description.name, attachment.name});
}

void Scene::start_behaviour(Object& object, uint64_t seed, bool resuming) {
  const ObjectDescription& own = object.description;
  Plugin& plugin = plugin_for(runtime_, *runtime_.open_files(), own.behaviour, own.behaviour_where);
  object.language = plugin.language();
  Surroundings surroundings(own, object.body, object.effects, keyboard_);
  surroundings.resuming = resuming;
  object.behaviour = std::make_shared<Behaviour>(plugin, surroundings, runtime_, seed);
  if (reviewed_.insert(own.behaviour).second) lint(object.behaviour->script());
  object.behaviour->start();
  object.defined = object.behaviour->callbacks();
}

/// Many objects may share a script and so its faults, and each fault is shown in full only once.
void Scene::stop(Object& object, Diagnostic fault) {
  object.stopped = true;
  const std::string name = printable(object.description.name);
  const size_t count = ++faults_[to_string(fault.where) + fault.message];
  if (count == 1) {
    if (!fault.stack.empty() && !fault.stack.ends_with('\n')) fault.stack += '\n';
    fault.stack += fmt::format("The behaviour of '{}' has stopped.", name);
    runtime_.options.report(fault);
  } else if (count == 2) {
    runtime_.options.report(
        {Severity::note, fault.where, fmt::format("this has stopped '{}' too; any further objects go unnamed", name)});
  }
}

void Scene::update_behaviours(double dt) {
  const Stopwatch watch(timed_ ? &behaviour_seconds_ : nullptr);
  for (size_t i = 0; i < objects_.size(); ++i) {
    Object& object = objects_[i];
    if (i + 2 < objects_.size()) prefetch(&objects_[i + 2]);
    if (i + 1 < objects_.size()) prefetch(objects_[i + 1].behaviour.get());
    object.body.begin_step();
    if (object.behaviour && !object.stopped) guarded(object, [&] { object.behaviour->update(steps_, dt); });
  }
}

bool Scene::step() {
  const double dt = 1 / description_.steps_per_second;
  keyboard_.begin_step(time());
  update_behaviours(dt);
  // Only now are all the solids where this step leaves them.
  for (Object& object : objects_) {
    object.body.get_clear();
    object.body.fall(description_.gravity, dt);
    for (const auto& effect : object.effects) effect->follow(object.body, object.body.teleported());
  }
  bool sound = true;
  for (const Playing& playing : playing_) sound &= playing.instance.step();
  move_focus(dt);
  ++steps_;
  return sound;
}

bool Scene::wait_for_gpu() {
  bool sound = true;
  for (const Playing& playing : playing_) sound &= playing.instance.wait_for_gpu();
  return sound;
}

bool Scene::finished() const {
  const auto is_active = [](const Object& object) {
    return (object.behaviour && !object.stopped) || object.description.controller;
  };
  return std::none_of(objects_.begin(), objects_.end(), is_active) &&
         std::all_of(playing_.begin(), playing_.end(), [](const Playing& one) { return one.instance.finished(); });
}

EventCounts Scene::event_counts() const {
  EventCounts counts;
  for (const Playing& playing : playing_) {
    for (const auto& [name, count] : playing.instance.event_counts()) counts[name] += count;
  }
  return counts;
}

Vector Scene::focus(double share) const { return earlier_focus_ + (focus_ - earlier_focus_) * share; }

void Scene::move_focus(double dt) {
  if (!description_.follow) return;
  const Body& body = objects_[*description_.follow].body;
  earlier_focus_ = focus_;
  focus_ = focus_ + (body.pose().position - focus_) * std::min(focus_rate * dt, 1.0);
  if (body.teleported()) earlier_focus_ = focus_ = body.pose().position;
}

}  // namespace polymote
