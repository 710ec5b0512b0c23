#include "runtime/api/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "runtime/api/convert.hpp"
#include "runtime/api/options.hpp"

namespace polymote::api {
namespace {

template <class Named>
size_t index_in(const EffectDescription& effect, const std::vector<Named>& all, std::string_view name,
                std::string_view role) {
  if (const auto index = index_named(all, name)) return *index;
  throw Refusal{ErrorCode::unknown_name, fmt::format("'{}' has {}", effect.file.string(), none_named(all, name, role))};
}

}  // namespace

void require_reachable(const Loaded& loaded) {
  if (loaded.edition->effect().is_reachable()) return;
  throw Refusal{ErrorCode::system, fmt::format("'{}' runs on the GPU, and the OpenGL context that it was loaded in is "
                                               "not current on this thread",
                                               loaded.edition->recipe.path)};
}

size_t emitter_named(const EffectDescription& effect, std::string_view name) {
  return index_in(effect, effect.emitters, name, "emitter");
}

std::pair<size_t, double> param_setting(const EffectDescription& effect, std::string_view name, double value) {
  const size_t index = index_in(effect, effect.params, name, "param");
  if (!std::isfinite(value)) {
    throw Refusal{ErrorCode::bad_argument, fmt::format("the param '{}' cannot be {}", name, value)};
  }
  return {index, std::clamp(value, effect.params[index].min, effect.params[index].max)};
}

World::World(HostOptions given)
    : options(std::move(given)),
      gate(options.on_message),
      runtime(runtime_options(options, gate)),
      collider(gate.outward(options.collide)) {}

void World::close() {
  gate.pass([&] {
    instances.remove_if([](const Playing&) { return true; });
    gate.hush = Hush::prints;
    effects.remove_if([](const Loaded&) { return true; });
  });
}

Loaded& World::find(EffectId id) const {
  if (Loaded* const loaded = effects.find(id)) return *loaded;
  throw Refusal{ErrorCode::stale_handle, id ? "the effect has been unloaded, or is another host's"
                                            : "the effect's handle is empty; its load may have failed"};
}

Playing& World::find(InstanceId id) const {
  if (Playing* const playing = instances.find(id)) return *playing;
  throw Refusal{ErrorCode::stale_handle,
                id ? "the instance has finished or been removed, or is another host's; ask Host::has first, or play it "
                     "with PlayOptions::keep"
                   : "the instance's handle is empty; its play may have failed"};
}

// The bundled plugin that one of the game's has replaced is no fault.
void World::warn_of_rejected_plugins() {
  for (const RejectedPlugin& rejected : runtime.plugins.rejected()) {
    const auto holds_it = [&](const std::filesystem::path& folder) {
      return rejected.file == folder || rejected.file == folder / rejected.file.filename();
    };
    if (std::ranges::none_of(options.plugin_folders, holds_it)) continue;
    gate.send(message_of({Severity::warning, {rejected.file.string()}, "this is left out: " + rejected.reason}));
  }
}

EffectId World::load(const std::string& path, const LoadOptions& how) {
  if (!std::exchange(has_loaded_, true)) warn_of_rejected_plugins();
  Recipe recipe{.path = path, .tier = tier_of(how.tier)};
  if (!how.language.empty()) recipe.languages[""] = plugin_named(runtime.plugins, how.language).language();
  recipe.instances.interpolate = options.interpolate;
  if (how.collide && options.collide) recipe.instances.obstacles = &collider;
  auto edition = std::make_unique<Edition>(runtime, gate, std::move(recipe), runtime.open_files());
  return effects.add({.edition = std::move(edition)}).id;
}

void World::reload(Loaded& loaded) {
  auto files = runtime.open_files();
  const FileSet changed = loaded.edition->files->changes_in(*files);
  replace(loaded, std::make_unique<Edition>(runtime, gate, loaded.edition->recipe, std::move(files)), changed);
}

void World::swap_language(Loaded& loaded, std::string_view language, std::string_view emitter) {
  Recipe recipe = loaded.edition->recipe;
  const EffectDescription& effect = loaded.edition->description();
  if (emitter.empty()) {
    recipe.languages.clear();
  } else if (effect.emitters[emitter_named(effect, emitter)].script.empty()) {
    throw Refusal{ErrorCode::bad_argument, fmt::format("the emitter '{}' has no script", printable(emitter))};
  }
  recipe.languages[std::string(emitter)] = plugin_named(runtime.plugins, language).language();
  auto files = std::make_shared<FileSystem>(loaded.edition->files->without_failures());
  replace(loaded, std::make_unique<Edition>(runtime, gate, std::move(recipe), std::move(files)), {});
}

// Every successor is made before any takes over, so a failure leaves all as it was.
void World::replace(Loaded& loaded, std::unique_ptr<Edition> edition, const FileSet& changed) {
  std::vector<std::pair<Playing*, std::unique_ptr<Instance>>> successors;
  with_files(edition->files, [&] {
    for (Playing& playing : instances) {
      if (playing.loaded != &loaded) continue;
      const ReloadSource<Instance> succession{*playing.instance, changed};
      successors.emplace_back(&playing,
                              std::make_unique<Instance>(edition->effect(), succession, edition->recipe.instances));
    }
  });
  for (auto& [playing, instance] : successors) playing->instance = std::move(instance);
  gate.hush = Hush::prints;
  loaded.edition = std::move(edition);
}

void World::unload(Loaded& loaded) {
  instances.remove_if([&](const Playing& playing) { return playing.loaded == &loaded; });
  gate.hush = Hush::prints;
  effects.remove(loaded);
}

InstanceId World::play(Loaded& loaded, const PlayOptions& how) {
  require_reachable(loaded);
  Edition& edition = *loaded.edition;
  std::vector<double> params;
  for (const Param& param : edition.description().params) params.push_back(param.value);
  for (const auto& [name, wanted] : how.params) {
    const auto [index, value] = param_setting(edition.description(), name, wanted);
    params[index] = value;
  }
  InstanceOptions start = edition.recipe.instances;
  start.pose = to_pose(how.transform);
  start.params = params;

  auto instance = with_files(edition.files, [&] {
    return std::make_unique<Instance>(edition.effect(), how.seed.value_or(options.seed + plays_), start);
  });
  if (instance->failed()) return {};  // in the prewarm, which has said why
  ++plays_;
  return instances
      .add({.loaded = &loaded,
            .instance = std::move(instance),
            .keep = how.keep,
            .here = start.pose,
            .goal = start.pose})
      .id;
}

void World::advance(double seconds) {
  if (!(seconds >= 0)) {
    throw Refusal{ErrorCode::bad_argument, fmt::format("cannot advance by {} seconds; time runs forwards", seconds)};
  }
  for (Loaded& loaded : effects) {
    const auto plays_it = [&](const Playing& playing) { return playing.loaded == &loaded; };
    if (!loaded.edition->effect().is_reachable() && std::any_of(instances.begin(), instances.end(), plays_it)) {
      require_reachable(loaded);
    }
  }
  events.clear();
  for (Playing& playing : instances) {
    if (seconds > options.max_advance) playing.skip(1 - options.max_advance / seconds);
    playing.advance(std::min(seconds, options.max_advance), events);
  }
  instances.remove_if([](const Playing& one) { return !one.keep && !one.paused && one.instance->spent(); });
}

}  // namespace polymote::api
