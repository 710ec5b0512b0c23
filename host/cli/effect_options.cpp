#include "cli/effect_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/installation.hpp"
#include "particles/script.hpp"
#include "scene/key_file.hpp"
#include "scene/names.hpp"
#include "scene/read_scene.hpp"

namespace polymote::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t max_threads = 1024;

void add_once(std::vector<std::string_view>& names, std::string_view name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

std::string_view kind_of(const SceneDescription& scene) { return scene.lone_effect ? "effect" : "scene"; }

/// The main thread is still inside the script, so nothing may be unwound or destroyed.
[[noreturn]] void give_up(const Diagnostic& diagnostic) {
  std::fputs(to_string(diagnostic).c_str(), stderr);
  std::_Exit(EXIT_FAILURE);
}

LanguageChoice parse_language(const std::string& text) {
  // An emitter's name may hold '=', and a language's does not.
  const size_t equals = text.rfind('=');
  if (text.empty() || equals == 0 || equals == text.size() - 1) {
    throw UsageError(fmt::format("'{}' is neither LANGUAGE nor EMITTER=LANGUAGE", printable(text)));
  }
  if (equals == std::string::npos) return {"", lower_case(text)};
  return {text.substr(0, equals), lower_case(text.substr(equals + 1))};
}

ParamChoice parse_param(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw UsageError(fmt::format("'{}' is not NAME=VALUE", printable(text)));
  return {text.substr(0, equals), parse_number(std::string_view(text).substr(equals + 1))};
}

const Plugin& plugin_for(const std::string& language, Plugins& plugins) {
  if (const Plugin* plugin = plugins.for_language(language)) return *plugin;
  const std::string message = fmt::format("there is no plugin for '{}'; {}", printable(language), plugins.describe());
  for (const BundledLanguage& bundled : bundled_languages) {
    if (bundled.name == language) throw Error({}, message);
  }
  throw UsageError("--lang: " + message);
}

void require_script_of(const std::string& owner, SceneDescription& scene) {
  std::vector<std::string_view> owners;
  for (const ScriptUse& script : script_uses(scene)) {
    if (script.owner == owner && !script.file.empty()) return;
    add_once(owners, script.owner);
  }
  const std::string_view role = scene.lone_effect ? "emitter" : "object or emitter";
  if (std::find(owners.begin(), owners.end(), owner) != owners.end()) {
    throw UsageError(fmt::format("--lang: the {} '{}' has no script", role, owner));
  }
  throw UsageError(fmt::format("--lang: the {} has {}", kind_of(scene), none_among(owners, owner, role)));
}

void swap_script(const ScriptUse& script, const Plugin& plugin) {
  const fs::path written = std::exchange(script.file, script_in(plugin.file_extension(), script.file));
  if (script.file == written) return;
  try {
    require_file(script.file, "script", script.where);
  } catch (const Error& error) {
    Diagnostic missing = error.diagnostic();
    missing.stack =
        fmt::format("--lang {} asks for it in place of '{}'.", plugin.language(), written.filename().string());
    throw Error(missing);
  }
}

void choose_languages(SceneDescription& scene, std::vector<LanguageChoice> choices, Plugins& plugins) {
  for (const auto& [owner, language] : choices) {
    plugin_for(language, plugins);
    if (!owner.empty()) require_script_of(owner, scene);
  }
  // A choice for one script wins over a choice for all, in whichever order they were given.
  std::stable_partition(choices.begin(), choices.end(), [](const auto& choice) { return choice.owner.empty(); });
  for (const ScriptUse& script : script_uses(scene)) {
    const auto applies = [&](const auto& choice) { return choice.owner.empty() || choice.owner == script.owner; };
    const auto choice = std::find_if(choices.rbegin(), choices.rend(), applies);
    if (!script.file.empty() && choice != choices.rend()) swap_script(script, plugin_for(choice->language, plugins));
  }
}

/// In every effect that has it.
void set_param(SceneDescription& scene, const std::string& name, double value) {
  std::vector<std::string_view> names;
  for (EffectDescription& effect : scene.effects) {
    for (Param& param : effect.params) {
      add_once(names, param.name);
      if (param.name != name) continue;
      if (value < param.min || value > param.max) {
        throw UsageError(fmt::format("--set: '{}' must be from {} to {}, not {}", name, param.min, param.max, value));
      }
      param.value = value;
    }
  }
  if (std::find(names.begin(), names.end(), name) != names.end()) return;
  throw UsageError(fmt::format("--set: the {} has {}", kind_of(scene), none_among(names, name, "param")));
}

}  // namespace

Tier parse_tier(const std::string& text) {
  std::vector<std::string_view> names;
  for (const Tier tier : tier_choices) {
    if (name_of(tier) == lower_case(text)) return tier;
    names.push_back(name_of(tier));
  }
  throw UsageError(fmt::format("this version has no tier '{}'{}", printable(text), advice(text, names)));
}

Precision parse_precision(const std::string& text) {
  if (lower_case(text) == "exact") return Precision::exact;
  if (lower_case(text) == "fast") return Precision::fast;
  throw UsageError(fmt::format("'{}' is neither exact nor fast", printable(text)));
}

Option plugin_path_option(std::vector<fs::path>& target) {
  return {.names = "--plugin-path",
          .value = "DIR",
          .help = "Look for plugins here first (as does POLYMOTE_PLUGIN_PATH)",
          .accept =
              [&target](const std::string& text) {
                std::error_code ignored;
                if (!fs::is_directory(text, ignored)) throw UsageError(fmt::format("'{}' is not a folder", text));
                target.emplace_back(text);
              },
          .repeats = true};
}

std::vector<Option> EffectOptions::with(std::vector<Option> own) {
  own.push_back({"--tier", "TIER", "auto (the default), interpreted, vector, jit or gpu",
                 [this](const std::string& text) { tier = parse_tier(text); }});
  own.push_back({"--precision", "WORD", "exact or fast, in place of the effect's own",
                 [this](const std::string& text) { precision = parse_precision(text); }});
  return for_every_tier_with(std::move(own));
}

std::vector<Option> EffectOptions::for_every_tier_with(std::vector<Option> own) {
  own.push_back({.names = "EFFECT",
                 .value = "EFFECT",
                 .help = "An effect file, a script, a scene, or a bundled effect's name",
                 .accept = [this](const std::string& text) { effect = text; },
                 .required = true});
  own.push_back(
      language_option("[EMITTER=]LANGUAGE", "lua, angelscript, python or native: swaps the scripts' extension"));
  return for_any_effect_with(std::move(own), "The most threads to use");
}

Option EffectOptions::language_option(std::string value, std::string help) {
  return {.names = "--lang",
          .value = std::move(value),
          .help = std::move(help),
          .accept = [this](const std::string& text) { languages.push_back(parse_language(text)); },
          .repeats = true};
}

std::vector<Option> EffectOptions::for_any_effect_with(std::vector<Option> own, std::string threads_help) {
  own.push_back({.names = "--set",
                 .value = "NAME=VALUE",
                 .help = "Give a param another value",
                 .accept = [this](const std::string& text) { params.push_back(parse_param(text)); },
                 .repeats = true});
  own.push_back(file_option("--keys", "Replay these key changes to a scene", keys));
  own.push_back(count_option("--seed", "The seed of the random numbers (0)", seed));
  own.push_back(count_option("--threads", std::move(threads_help), threads, 1, max_threads));
  own.push_back(plugin_path_option(plugin_paths));
  own.push_back({"--time-limit", "S", "Seconds that one call of a script may take (2)",
                 [this](const std::string& text) { time_limit = parse_time_limit(text); }});
  own.push_back(flag_option("--no-trusted", "Refuse Python and native code", no_trusted));
  return own;
}

RuntimeOptions EffectOptions::runtime_options() const {
  const auto show = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); };
  return {.plugin_folders = plugin_folders(plugin_paths),
          .threads = static_cast<unsigned>(threads),
          .allow_trusted = !no_trusted,
          .report = [show](const Diagnostic& diagnostic) { show(to_string(diagnostic)); },
          .print = show,
          .time_limit = time_limit,
          .stuck = give_up};
}

SceneDescription EffectOptions::describe(Plugins& plugins) const {
  SceneDescription scene = read_scene(find_effect(effect));
  choose_languages(scene, languages, plugins);
  set_params(scene);
  for (EffectDescription& each : scene.effects) each.precision = precision.value_or(each.precision);
  return scene;
}

void EffectOptions::set_params(SceneDescription& scene) const {
  for (const auto& [name, value] : params) set_param(scene, name, value);
}

SceneOptions EffectOptions::scene_options(bool keep_history) const {
  return {tier, seed, keep_history, keys.empty() ? std::vector<KeyChange>() : read_key_file(as_saved(keys))};
}

Playback::Playback(const EffectOptions& options, RuntimeOptions runtime_options, bool keep_history)
    : runtime(context.offered_to(std::move(runtime_options))),
      scene(runtime, options.describe(runtime.plugins), options.scene_options(keep_history)) {
  const auto failed = [](const Playing& playing) { return playing.instance.failed(); };
  if (std::ranges::any_of(scene.effects(), failed)) throw AlreadyReported();  // in the prewarm
}

void Playback::advance(uint64_t steps) {
  for (uint64_t step = 0; step < steps; ++step) {
    if (!scene.step()) throw AlreadyReported();
  }
  if (!scene.settle()) throw AlreadyReported();
}

void Playback::conclude() const {
  if (scene.any_stopped()) throw AlreadyReported();
}

}  // namespace polymote::cli
