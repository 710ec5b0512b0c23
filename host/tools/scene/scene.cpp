#include "tools/scene/scene.hpp"

#include <fmt/core.h>
#include <polymote/draft/editing.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "common/fixed_step_clock.hpp"
#include "common/stopwatch.hpp"
#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/scene/behaviour.hpp"
#include "tools/scene/rotation.hpp"

namespace polymote {
namespace {

constexpr double focus_rate = 10;  // the fraction of its lag that the camera makes up in a second

/// The first instance has the scene's own seed, and no two instances of neighbouring seeds have the same.
uint64_t seed_of_instance(uint64_t seed, size_t order) { return seed + order * 0x9e3779b97f4a7c15U; }

pm_transform transform_of(const Attachment& attachment, const Object& object) {
  return std::bit_cast<pm_transform>(combined(object.body.pose(), attachment.pose));
}

}  // namespace

std::string SceneInstance::path_of(std::string_view emitter) const {
  return object.empty() ? std::string(emitter) : fmt::format("{}/{}/{}", object, name, emitter);
}

Scene::LoadedEffects::~LoadedEffects() {
  for (const pm_effect_id id : ids) pm_unload(host, id);
}

Scene::PlayedInstances::~PlayedInstances() {
  // From the last, so that the host has none to move up.
  for (auto id = ids.rbegin(); id != ids.rend(); ++id) pm_remove(host, *id);
}

void Scene::sweep_solids(void* effects, const pm_tool_move* moves, pm_tool_contact* contacts, size_t count) {
  static_cast<const LoadedEffects*>(effects)->solids->sweep({reinterpret_cast<const Move*>(moves), count},
                                                            {reinterpret_cast<Contact*>(contacts), count});
}

Scene::Scene(Client& client, SceneDescription description, SceneOptions options, Predecessor predecessor)
    : client_(client),
      description_(std::move(description)),
      options_(std::move(options)),
      keyboard_(options_.keys),
      effects_(predecessor.twin ? predecessor.scene->effects_ : std::make_shared<LoadedEffects>()),
      played_{client.host()} {
  effects_->host = client.host();
  const Scene* const earlier = predecessor.restart ? nullptr : predecessor.scene;
  if (earlier != nullptr) {
    carries_on_ = true;
    keyboard_ = earlier->keyboard_;
    event_counts_ = earlier->event_counts_;
    event_values_ = earlier->event_values_;
    steps_ = rescaled_steps(earlier->steps_, earlier->description_.steps_per_second, description_.steps_per_second);
  }
  for (const ObjectDescription& object : description_.objects) {
    const bool reads_disk = predecessor.scene == nullptr || predecessor.reread;
    if (reads_disk && !object.behaviour.empty()) require_file(object.behaviour, "script", object.behaviour_where);
  }
  pm_tool_set_scene_time(client_.host(), time());
  if (predecessor.twin) {
    linted_ = predecessor.scene->linted_;
  } else {
    for (const SceneEffect& effect : description_.effects) load_effect(effect, predecessor);
  }
  if (description_.lone_effect) {
    play({}, nullptr, earlier != nullptr && earlier->description_.lone_effect ? earlier->instances_.front().id : 0);
  }
  add_objects(predecessor);
  run_requests();
  if (!predecessor.twin) finish_prewarm();

  if (!description_.follow) return;
  const bool followed = earlier != nullptr && earlier->description_.follow;
  focus_ = followed ? earlier->focus_ : objects_[*description_.follow].body.pose().position;
  previous_focus_ = followed ? earlier->previous_focus_ : focus_;
}

std::unique_ptr<Scene> Scene::twin() const {
  SceneOptions options = options_;
  options.keys = keyboard_.all_changes();
  return std::make_unique<Scene>(client_, description_, options,
                                 Predecessor{.scene = this, .restart = true, .twin = true});
}

void Scene::prewarm_step() {
  effects_->solids = &solids_;
  pm_tool_set_scene_time(client_.host(), time());
  bool behind = false;
  for (const SceneInstance& instance : instances_) {
    pm_tool_catch_up_step(client_.host(), instance.id);
    behind |= instance.status().catching_up;
  }
  if (!behind) finish_prewarm();
}

void Scene::finish_prewarm() {
  effects_->solids = &solids_;
  pm_tool_step(client_.host(), played_.ids.data(), played_.ids.size(), 0);
  if (steps_ == 0) wait_for_gpu();
  for (const SceneInstance& instance : instances_) {
    failed_ |= std::ranges::any_of(instance.emitters(), &pm_emitter_status::failed);
  }
  prewarming_ = false;
}

void Scene::load_effect(const SceneEffect& effect, const Predecessor& predecessor) {
  std::vector<pm_emitter_choice> choices;
  std::vector<const char*> scripts;
  for (const SceneEmitter& emitter : effect.emitters) {
    const Language* const language = language_of(emitter.script, client_.languages());
    choices.push_back({sizeof(pm_emitter_choice), emitter.name.c_str(),
                       language != nullptr ? language->name.c_str() : nullptr, to_public(emitter.tier)});
    scripts.push_back(emitter.script_renamed ? emitter.script.c_str() : nullptr);
  }
  std::vector<pm_param_value> params;
  for (const SceneParam& param : effect.params) params.push_back({param.name.c_str(), param.value});
  const pm_load_desc desc{.size = sizeof desc,
                          .precision = effect.precision == Precision::fast ? PM_PRECISION_FAST : PM_PRECISION_EXACT,
                          .choices = choices.data(),
                          .choice_count = choices.size(),
                          .timed = options_.timed};
  pm_tool_load_desc tool{
      .warm_up = options_.warm_up,
      .no_prewarm = !options_.prewarm,
      .reread = predecessor.reread,
      .text = effect.text ? effect.text->data() : nullptr,
      .text_length = effect.text ? effect.text->size() : 0,
      .params = params.data(),
      .param_count = params.size(),
      .scripts = scripts.data(),
      .script_count = scripts.size(),
      .steps_per_second = description_.steps_per_second,
      .sweep = std::ranges::any_of(description_.objects, &ObjectDescription::solid) ? sweep_solids : nullptr,
      .user = effects_.get(),
      .game = options_.game.c_str(),
      .merge_instances = options_.merge_instances};
  if (predecessor.scene != nullptr) {
    // An effect whose file has another name now may still have the scripts of the one in its place.
    const std::vector<SceneEffect>& before = predecessor.scene->description_.effects;
    const auto same = std::ranges::find(before, effect.file, &SceneEffect::file);
    const size_t index = same != before.end() ? static_cast<size_t>(same - before.begin()) : effects_->ids.size();
    if (index < before.size()) tool.predecessor = predecessor.scene->effects()[index];
  }
  effects_->ids.push_back(client_.call(pm_tool_load, effect.file.c_str(), &desc, &tool));
}

// The phases are separate loops because, for example, a controller must be moved out of solids that come later.
void Scene::add_objects(const Predecessor& predecessor) {
  const bool carries_on = predecessor.scene != nullptr && !predecessor.restart;
  std::unordered_map<std::string_view, const Object*> namesakes;
  if (predecessor.scene != nullptr) {
    for (const Object& object : predecessor.scene->objects_) namesakes[object.description.name] = &object;
  }
  const auto before = [&](const Object& object) { return carries_on ? namesakes[object.description.name] : nullptr; };

  for (const ObjectDescription& own : description_.objects) {
    objects_.push_back({own, Body(own, solids_), own.effects});
    if (const Object* earlier = before(objects_.back())) objects_.back().body.migrate_from(earlier->body);
  }
  for (Object& object : objects_) {
    if (before(object) == nullptr) object.body.resolve_overlaps();
    if (!carries_on) object.body.begin_step();
  }
  for (Object& object : objects_) {
    try {
      if (!object.description.behaviour.empty())
        start_behaviour(object, namesakes[object.description.name], predecessor);
    } catch (const Error& error) {
      // An error in the scene's own file, such as a language without a plugin, is not one behaviour's.
      if (carries_on || error.diagnostic().where.file == description_.file) throw;
      stop(object, error.diagnostic());
    }
  }
  // The effects come last, so that `setup` and the prewarm have the params and the places that `start` has set.
  for (Object& object : objects_) {
    if (!carries_on) object.body.begin_step();
    const Object* const earlier = before(object);
    for (size_t own = 0; own < object.starts.size(); ++own) {
      const Attachment& start = object.starts[own];
      const auto index = earlier != nullptr ? index_named(earlier->description.effects, start.name) : std::nullopt;
      object.instances.push_back(play(start, &object, index ? earlier->instances[*index] : 0));
      instances_.back().attachment = &object.description.effects[own];
      if (index) take_edits(object.instances.back(), start, earlier->description.effects[*index], *predecessor.scene);
    }
    move_instances(object, true);
  }
}

pm_instance_id Scene::play(const Attachment& attachment, const Object* object, pm_instance_id predecessor) {
  std::vector<pm_param_value> params;
  for (const auto& [name, value] : attachment.params) params.push_back({name.c_str(), value});
  const PlaySettings& settings = attachment.settings;
  const pm_play_desc desc{.size = sizeof desc,
                          .transform = object != nullptr ? transform_of(attachment, *object) : pm_transform{},
                          .params = params.data(),
                          .param_count = params.size(),
                          .seed = seed_of_instance(options_.seed, instances_.size()),
                          .has_seed = true,
                          .keep = true,
                          .scale = settings.scale,
                          .tint = std::bit_cast<pm_rgba>(settings.tint),
                          .speed = settings.speed,
                          .density = density_for(settings.density),
                          .has_tint = true,
                          .has_speed = true,
                          .has_density = true,
                          .mirror = settings.mirror,
                          .catch_up_steps = UINT32_MAX};
  const pm_tool_play_desc tool{predecessor, !attachment.playing};
  const pm_instance_id id = client_.call(pm_tool_play, effects_->ids[attachment.effect], &desc, &tool);
  instances_.push_back({{&client_, id}, attachment.effect});
  played_.ids.push_back(id);
  if (object != nullptr) {
    instances_.back().object = object->description.name;
    instances_.back().name = attachment.name;
  }
  return id;
}

/// An instance that carries on keeps what its behaviour has set, except where the files now say something else.
void Scene::take_edits(pm_instance_id instance, const Attachment& now, const Attachment& before, const Scene& earlier) {
  const PlaySettings& settings = now.settings;
  const auto tint = std::bit_cast<pm_rgba>(settings.tint);
  if (settings.scale != before.settings.scale) client_.call(pm_set_scale, instance, settings.scale);
  if (settings.mirror != before.settings.mirror) client_.call(pm_set_mirror, instance, settings.mirror);
  if (settings.tint != before.settings.tint) client_.call(pm_set_tint, instance, &tint);
  if (settings.speed != before.settings.speed) client_.call(pm_set_speed, instance, settings.speed);
  if (settings.density != before.settings.density)
    client_.call(pm_set_density, instance, density_for(settings.density));

  const std::vector<SceneParam>& params_before = earlier.description_.effects[before.effect].params;
  for (const SceneParam& param : description_.effects[now.effect].params) {
    const auto own = now.params.find(param.name);
    const auto own_before = before.params.find(param.name);
    const bool has_own = own != now.params.end();
    const bool had_own = own_before != before.params.end();
    if (!has_own && !had_own) continue;
    // The reload itself has reset a param whose default has changed.
    const auto index = index_named(params_before, param.name);
    const bool was_reset = !index || params_before[*index].value != param.value;
    if (was_reset || has_own != had_own || own->second != own_before->second) {
      client_.call(pm_set_param, instance, param.name.c_str(), has_own ? own->second : param.value);
    }
  }
}

void Scene::start_behaviour(Object& object, const Object* before, const Predecessor& predecessor) {
  const std::filesystem::path& script = object.description.behaviour;
  if (const Language* language = language_of(script, client_.languages())) object.language = language->name;
  const Behaviour* const earlier = before != nullptr ? before->behaviour.get() : nullptr;
  const bool resuming = earlier != nullptr && !predecessor.restart;
  if (resuming && !before->stopped && before->description.behaviour == script &&
      !(predecessor.reread && earlier->has_changed())) {
    object.behaviour = before->behaviour;
    return;
  }
  object.behaviour = std::make_shared<Behaviour>(BehaviourContext{this, &object, resuming}, options_.seed,
                                                 predecessor.reread ? nullptr : earlier, linted_.insert(script).second);
  object.behaviour->start();
}

void Scene::claim_behaviours() {
  for (Object& object : objects_) {
    if (object.behaviour) object.behaviour->context = {this, &object};
  }
}

void Scene::move_instances(const Object& object, bool at_once) {
  for (size_t index = 0; index < object.instances.size(); ++index) {
    const pm_transform transform = transform_of(object.description.effects[index], object);
    (at_once ? pm_teleport : pm_move)(client_.host(), object.instances[index], &transform);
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
    client_.options.report(fault);
  } else if (count == 2) {
    client_.options.report(
        {Severity::note, fault.where, fmt::format("this has stopped '{}' too; any further objects go unnamed", name)});
  }
}

void Scene::update_behaviours(double dt) {
  const Stopwatch watch(options_.timed ? &behaviour_seconds_ : nullptr);
  for (Object& object : objects_) {
    object.body.begin_step();
    try {
      if (object.behaviour && !object.stopped) object.behaviour->update(steps_, dt);
    } catch (const Error& error) {
      stop(object, error.diagnostic());
    }
  }
}

void Scene::run_requests() {
  for (const auto& [kind, object, attachment, emitter, count] : requests_) {
    const pm_instance_id instance = object->instances[attachment];
    switch (kind) {
      case EffectRequest::Kind::play: failed_ |= !pm_restart(client_.host(), instance); break;
      case EffectRequest::Kind::stop: pm_stop(client_.host(), instance); break;
      case EffectRequest::Kind::burst: pm_burst(client_.host(), instance, emitter, count); break;
    }
  }
  requests_.clear();
}

void Scene::step_instances() {
  effects_->solids = &solids_;
  failed_ |= !pm_tool_step(client_.host(), played_.ids.data(), played_.ids.size(), 1);
  for (SceneInstance& instance : instances_) instance.events.clear();
  size_t count = 0;
  const pm_effect_event* const* const sent = pm_events(client_.host(), &count);
  for (auto sender = instances_.begin(); const pm_effect_event* event : std::span(sent, count)) {
    sender = std::ranges::find(sender, instances_.end(), event->instance, &SceneInstance::id);
    if (sender == instances_.end()) break;  // the step was refused, and the events are another scene's
    auto& [name, times] = *event_counts_.try_emplace(event->name).first;
    ++times;
    if (event->value != 0 || event_values_.contains(name)) {
      EventValues& values = event_values_[name];
      values = {event->value, values.sum + event->value};
    }
    sender->events.push_back({name, event->emitter, std::bit_cast<Vector>(event->position), event->value});
  }
}

void Scene::step_objects() {
  const double dt = 1 / description_.steps_per_second;
  keyboard_.begin_step(time());
  pm_tool_set_scene_time(client_.host(), time());
  update_behaviours(dt);
  // Only now are all the solids where this step leaves them.
  for (Object& object : objects_) {
    if (!object.behaviour && !object.description.controller) continue;  // It cannot move.
    object.body.resolve_overlaps();
    object.body.fall(description_.gravity, dt);
    move_instances(object, object.body.teleported());
  }
  move_focus(dt);
}

bool Scene::step() {
  step_objects();
  run_requests();
  step_instances();
  ++steps_;
  return !failed_;
}

void Scene::skip_step() {
  step_objects();
  requests_.clear();
  ++steps_;
}

bool Scene::wait_for_gpu() {
  for (const SceneInstance& instance : instances_) failed_ |= !pm_tool_wait_for_gpu(client_.host(), instance.id);
  return !failed_;
}

void Scene::set_alpha(double alpha) const {
  for (const SceneInstance& instance : instances_) pm_tool_set_alpha(client_.host(), instance.id, alpha);
}

bool Scene::finished() const {
  const auto is_active = [](const Object& object) {
    return (object.behaviour && !object.stopped) || object.description.controller;
  };
  return std::ranges::none_of(objects_, is_active) &&
         std::ranges::all_of(instances_, [](const SceneInstance& instance) { return instance.status().finished; });
}

FileSet Scene::files() const {
  FileSet files{normal_path(description_.file)};
  for (const MeshProp& prop : description_.view.mesh_props) {
    for (const std::filesystem::path& file : prop.mesh->files) files.insert(normal_path(file));
  }
  for (const pm_effect_id effect : effects_->ids) {
    size_t count = 0;
    const char* const* const used = client_.call(pm_files, effect, &count);
    for (const char* file : std::span(used, count)) files.insert(normal_path(file));
  }
  for (const Object& object : objects_) {
    if (!object.description.behaviour.empty()) files.insert(normal_path(object.description.behaviour));
    if (object.behaviour) object.behaviour->list_files(files);
  }
  return files;
}

void Scene::move_focus(double dt) {
  if (!description_.follow) return;
  const Body& body = objects_[*description_.follow].body;
  previous_focus_ = focus_;
  focus_ = focus_ + (body.pose().position - focus_) * std::min(focus_rate * dt, 1.0);
  if (body.teleported()) previous_focus_ = focus_ = body.pose().position;
}

}  // namespace polymote
