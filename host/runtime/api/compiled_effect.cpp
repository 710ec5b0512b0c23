#include "runtime/api/compiled_effect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "runtime/asset/read_effect.hpp"
#include "runtime/script/stand_in.hpp"

namespace polymote::api {
namespace {

// The compiler folds a number until it sees it change: from one step to the next, or from one seed to another.
constexpr uint64_t warm_up_seeds = 2;
constexpr int warm_up_steps = 2;

template <class Choice>
const Choice* choice_for(const LoadSettings::Choices<Choice>& choices, const EmitterDescription& emitter) {
  auto chosen = choices.find(emitter.name);
  if (chosen == choices.end()) chosen = choices.find("");
  return chosen != choices.end() ? &chosen->second : nullptr;
}

}  // namespace

const Plugin& plugin_named(Plugins& plugins, std::string_view language) {
  if (const Plugin* plugin = plugins.for_language(language)) return *plugin;
  throw ApiError(PM_ERROR_UNKNOWN_NAME,
                 fmt::format("there is no plugin for '{}'; {}", printable(language), plugins.describe()));
}

CompiledEffect::CompiledEffect(Runtime& runtime, ApiGuard& guard, LoadSettings how,
                               std::shared_ptr<FileSystem> read_so_far, FileSet changed_files,
                               const CompiledEffect* predecessor)
    : settings(std::move(how)),
      files(std::move(read_so_far)),
      changed(std::move(changed_files)),
      description_(quoting(*files, [&] { return describe(runtime.plugins); })),
      info_(description_, runtime.plugins) {
  if (settings.describe_only) return;
  quoting(*files, [&] {
    require_scripts(*files, description_);
    effect_ =
        std::make_unique<Effect>(runtime, description_, Tier::automatic, files, load_stand_in(runtime, predecessor));
    uses_gpu_ = std::ranges::count(description_.emitters, Tier::gpu, &EmitterDescription::tier) > 0;
    for (uint64_t seed = 0; settings.warm_up && seed < warm_up_seeds && warm_up(guard, seed);) ++seed;
  });
}

// The emitters' scripts outlive a reload only with their functions, so an unchanged stand-in must outlive it too.
std::shared_ptr<const FunctionTable> CompiledEffect::load_stand_in(Runtime& runtime,
                                                                   const CompiledEffect* predecessor) {
  if (settings.game.empty()) return nullptr;
  if (predecessor != nullptr && predecessor->settings.game == settings.game) stand_in_ = predecessor->stand_in_;
  if (!stand_in_ || !stand_in_->carry_on(files, changed))
    stand_in_ = std::make_shared<StandIn>(runtime, files->resolve(settings.game), files);
  for (const EmitterDescription& emitter : description_.emitters) stand_in_->warn_of_guesses(emitter.script, *files);
  return StandIn::functions_of(stand_in_);
}

Effect& CompiledEffect::effect() {
  if (!effect_) refuse_argument("the effect was loaded only to be described");
  return *effect_;
}

std::vector<std::filesystem::path> CompiledEffect::files_in_use() const {
  std::vector<std::filesystem::path> all = files->names();
  const auto add_texture = [&](const TextureSource& texture) {
    if (const auto* file = std::get_if<std::filesystem::path>(&texture)) all.push_back(*file);
  };
  for (const EmitterDescription& emitter : description_.emitters) {
    all.insert(all.end(), {emitter.script, emitter.look.shader});
    add_texture(emitter.look.texture);
    for (const NamedTexture& texture : emitter.look.textures) add_texture(texture.source);
    if (emitter.look.trail) add_texture(emitter.look.trail->texture);
  }
  std::erase(all, std::filesystem::path());
  return all;
}

EffectDescription CompiledEffect::describe(Plugins& plugins) const {
  const std::filesystem::path file = files->resolve(settings.path);
  files->check_links(file, {settings.path});
  files->require(file, "effect", {settings.path});
  std::filesystem::path effect_file = file;
  if (settings.text) {
    if (lower_case(file.extension().string()) != ".toml") effect_file += ".toml";
    files->replace(effect_file, *settings.text);
  }
  EffectDescription effect = read_description(*files, effect_file, settings.keys);
  effect.file = file;
  effect.precision = settings.precision.value_or(effect.precision);
  effect.steps_per_second = settings.steps_per_second.value_or(effect.steps_per_second);
  if (!settings.prewarm) effect.prewarm = 0;
  for (Param& param : effect.params) {
    if (const auto given = settings.params.find(param.name); given != settings.params.end())
      param.value = std::clamp(given->second, param.min, param.max);
  }
  for (size_t index = 0; index < std::min(settings.scripts.size(), effect.emitters.size()); ++index) {
    if (!settings.scripts[index].empty()) effect.emitters[index].script = settings.scripts[index];
  }
  for (EmitterDescription& emitter : effect.emitters) {
    if (settings.merge_instances) {
      if (emitter.look.sort_group.empty()) emitter.look.sort_group = settings.path + '#' + emitter.name;
      if (emitter.look.sort == Sort::none) emitter.look.sort = Sort::birth;
    }
    if (const Tier* tier = choice_for(settings.tiers, emitter)) emitter.tier = *tier;
    if (const std::string* language = choice_for(settings.languages, emitter); language && !emitter.script.empty()) {
      emitter.script = files->twin_of(emitter.script, plugin_named(plugins, *language).file_extension());
    }
  }
  return effect;
}

// Kernels fit the shape of a script's state, which is settled only once `tick` has run. An error in those steps is left
// for a real play to report, as the game may not be ready for them yet.
bool CompiledEffect::warm_up(ApiGuard& guard, uint64_t seed) {
  InstanceOptions options = settings.instances;
  options.playing = false;
  guard.filter(LogFilter::prints);
  warm_up_ = std::make_unique<Instance>(*effect_, seed, options);
  guard.filter(LogFilter::prints_and_errors);
  for (int step = 0; step < warm_up_steps; ++step) {
    warm_up_->step();
    warm_up_->compile_ahead();
  }
  guard.filter(LogFilter::nothing);
  return !warm_up_->failed();
}

}  // namespace polymote::api
