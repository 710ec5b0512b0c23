#include "scene/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "particles/triple.hpp"
#include "scene/behaviour.hpp"

namespace polymote {
namespace {

constexpr double focus_rate = 10;  // the share of its lag that the camera makes up in a second

/// The first effect has the scene's own seed, and no two of neighbouring seeds' effects have the same.
uint64_t seed_of_effect(uint64_t seed, size_t order) { return seed + order * 0x9e3779b97f4a7c15U; }

}  // namespace

Object::Object(const ObjectDescription& own, Solids& solids) : description(own), body(own, solids) {}

Object::~Object() = default;

std::string Playing::path_of(size_t emitter) const {
  const std::string& own = instance.description().emitters[emitter].name;
  return object.empty() ? own : fmt::format("{}/{}/{}", object, name, own);
}

Scene::Scene(Runtime& runtime, SceneDescription description, SceneOptions options)
    : runtime_(runtime), description_(std::move(description)), keyboard_(std::move(options.keys)) {
  for (const ScriptUse& script : script_uses(description_)) {
    if (!script.file.empty()) require_file(script.file, "script", script.where);
  }
  for (const EffectDescription& effect : description_.effects) effects_.emplace_back(runtime, effect, options.tier);
  if (description_.lone_effect) {
    lone_effect_ = std::make_unique<Instance>(effects_.front(), options.seed,
                                              InstanceOptions{.keep_history = options.keep_history});
    playing_.push_back({*lone_effect_});
  }
  for (const ObjectDescription& object : description_.objects) objects_.emplace_back(object, solids_);
  for (Object& object : objects_) object.body.get_clear();
  for (Object& object : objects_) attach_effects(object, options);
  start_behaviours(options.seed);
  for (Object& object : objects_) {
    object.body.begin_step();
    for (const auto& effect : object.effects) effect->follow(object.body, true);
  }
  if (description_.follow) earlier_focus_ = focus_ = objects_[*description_.follow].body.pose().position;
}

void Scene::attach_effects(Object& object, const SceneOptions& options) {
  const InstanceOptions shared{.keep_history = options.keep_history, .obstacles = solids_.empty() ? nullptr : &solids_};
  for (const Attachment& attachment : object.description.effects) {
    object.effects.push_back(std::make_unique<AttachedEffect>(attachment, effects_[attachment.effect], object.body,
                                                              seed_of_effect(options.seed, playing_.size()), shared));
    playing_.push_back({object.effects.back()->instance(), object.description.name, attachment.name});
  }
}

template <class Work>
void Scene::guarded(Object& object, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    stop(object, error.diagnostic());
  }
}

void Scene::start_behaviours(uint64_t seed) {
  for (Object& object : objects_) {
    const ObjectDescription& own = object.description;
    if (own.behaviour.empty()) continue;
    Plugin& plugin = plugin_for(runtime_, own.behaviour, own.behaviour_where);
    object.language = plugin.language();
    guarded(object, [&] {
      object.behaviour = std::make_unique<Behaviour>(plugin, Surroundings(own, object.body, object.effects, keyboard_),
                                                     runtime_.options, seed);
      object.behaviour->start();
      object.defined = object.behaviour->callbacks();
    });
  }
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

bool Scene::step() {
  const double dt = 1 / description_.steps_per_second;
  keyboard_.begin_step(time());
  for (Object& object : objects_) {
    object.body.begin_step();
    if (object.behaviour && !object.stopped) guarded(object, [&] { object.behaviour->update(steps_, dt); });
  }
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
