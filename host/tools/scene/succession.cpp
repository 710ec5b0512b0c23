// A scene that carries on from its predecessor.
#include <unordered_map>

#include "common/text/names.hpp"
#include "tools/scene/behaviour.hpp"
#include "tools/scene/scene.hpp"

namespace polymote {

Scene::Scene(Runtime& runtime, SceneDescription description, const SceneOptions& options,
             const ReloadSource<Scene>& succession)
    : runtime_(runtime),
      description_(std::move(description)),
      keyboard_(succession.from.keyboard_),
      steps_(rescaled_steps(succession.from.steps_, succession.from.description_.steps_per_second,
                            description_.steps_per_second)),
      timed_(options.timed) {
  const Scene& earlier = succession.from;
  load_effects(options);
  if (description_.lone_effect && earlier.lone_effect_) {
    lone_effect_ = std::make_unique<Instance>(
        effects_.front(), ReloadSource<Instance>{*earlier.lone_effect_, succession.changed}, instance_options(options));
  }
  play_lone_effect(options);

  std::unordered_map<std::string_view, const Object*> predecessors;
  for (const Object& object : earlier.objects_) predecessors[object.description.name] = &object;
  for (const ObjectDescription& own : description_.objects) {
    Object& object = objects_.emplace_back(own, solids_);
    if (const Object* before = predecessors[own.name]) object.body.migrate_from(before->body);
  }
  for (Object& object : objects_) {
    const Object* const before = predecessors[object.description.name];
    if (before == nullptr) object.body.get_clear();
    reattach_effects(object, before, succession.changed, options);
  }
  for (Object& object : objects_) {
    renew_behaviour(object, predecessors[object.description.name], succession.changed, options.seed);
    for (const auto& effect : object.effects) effect->follow(object.body, true);
  }

  if (!description_.follow) return;
  earlier_focus_ = earlier.description_.follow ? earlier.earlier_focus_ : followed_position();
  focus_ = earlier.description_.follow ? earlier.focus_ : followed_position();
}

void Scene::reattach_effects(Object& object, const Object* before, const FileSet& changed,
                             const SceneOptions& options) {
  for (const Attachment& attachment : object.description.effects) {
    const auto index = before != nullptr ? index_named(before->description.effects, attachment.name) : std::nullopt;
    if (!index) {
      attach(object, attachment, options);
      continue;
    }
    const ReloadSource<Instance> succession{before->effects[*index]->instance(), changed};
    object.effects.push_back(std::make_unique<AttachedEffect>(attachment, effects_[attachment.effect], succession,
                                                              instance_options(options)));
    playing_.push_back({object.effects.back()->instance(), object.description.name, attachment.name});
  }
}

void Scene::renew_behaviour(Object& object, const Object* before, const FileSet& changed, uint64_t seed) {
  if (object.description.behaviour.empty()) return;
  const bool had_one = before != nullptr && before->behaviour;
  if (had_one && !before->stopped && before->description.behaviour == object.description.behaviour &&
      !before->behaviour->script().has_read(changed)) {
    object.behaviour = before->behaviour;
    object.language = before->language;
    object.defined = before->defined;
  } else {
    start_behaviour(object, seed, had_one);
  }
}

void Scene::claim_behaviours() {
  for (Object& object : objects_) {
    if (object.behaviour) object.behaviour->move_to({object.description, object.body, object.effects, keyboard_});
  }
}

void Scene::list_files(FileSet& files) const {
  for (const Playing& playing : playing_) playing.instance.list_files(files);
  for (const Object& object : objects_) {
    if (object.behaviour) object.behaviour->script().list_files(files);
  }
}

}  // namespace polymote
