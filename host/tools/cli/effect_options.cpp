#include "tools/cli/effect_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <utility>

#include "common/files/files.hpp"
#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/setting.hpp"
#include "tools/cli/installation.hpp"
#include "tools/scene/input/key_file.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t max_threads = 1024;

ParamChoice parse_param(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw UsageError(fmt::format("'{}' is not NAME=VALUE", printable(text)));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

/// A bundled language without a plugin is a fault of the installation, and not of the command line.
std::string extension_of(const std::string& language, Client& client) {
  try {
    return client.language_named(language).extension;
  } catch (const Error& error) {
    if (std::ranges::count(bundled_languages, language, &BundledLanguage::name) > 0) throw;
    throw UsageError(std::string("--lang: ") + error.what());
  }
}

/// "1,2,3", with or without brackets and spaces. A colour may have an alpha too, or be in hexadecimal. A vector of a
/// 2D effect needs no Z.
Numbers parse_components(const TypedParam& whole, std::string_view text, bool in_pixels) {
  const bool is_color = whole.kind == ParamKind::color;
  if (const auto color = color_from_hex(text, whole.srgb); color && is_color) return {color->begin(), color->end()};
  std::string list(text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text);
  const auto count = static_cast<size_t>(std::ranges::count(list, ',')) + 1;
  if (count != (in_pixels && !is_color ? 2 : 3) && count != whole.size()) {
    const char* const vector_form = in_pixels ? "X,Y" : "X,Y,Z";
    throw UsageError(fmt::format("'{}' is a {}, so it takes {}, not '{}'", whole.name, name_of(whole.kind),
                                 is_color ? "R,G,B or R,G,B,A or #rrggbb or #rrggbbaa" : vector_form, printable(text)));
  }
  Numbers numbers(whole.size(), is_color ? 1 : 0);
  std::istringstream stream(list);
  for (size_t index = 0; index < count; ++index) {
    std::string word;
    std::getline(stream >> std::ws, word, ',');
    numbers[index] = parse_number(word.substr(0, word.find_last_not_of(' ') + 1));
  }
  return numbers;
}

void set_number(SceneDescription& scene, size_t effect, size_t index, double value) {
  SceneParam& param = scene.effects[effect].params[index];
  if (value < param.min || value > param.max)
    throw UsageError(fmt::format("'{}' must be from {} to {}, not {}", param.name, param.min, param.max, value));
  param.value = value;
  for (ObjectDescription& object : scene.objects) {
    for (Attachment& attachment : object.effects) {
      if (attachment.effect == effect) attachment.params.erase(param.name);
    }
  }
}

/// In every effect that has it.
void set_param(SceneDescription& scene, const std::string& name, const std::string& value) {
  std::vector<std::string_view> names;
  const auto is_named = [&](const std::string& known) {
    if (std::ranges::count(names, known) == 0) names.emplace_back(known);
    return known == name;
  };
  for (size_t effect = 0; effect < scene.effects.size(); ++effect) {
    for (const TypedParam& whole : scene.effects[effect].typed_params) {
      if (!is_named(whole.name)) continue;
      size_t index = whole.first;
      for (const double number : parse_components(whole, value, scene.effects[effect].in_pixels))
        set_number(scene, effect, index++, number);
    }
    const std::vector<SceneParam>& params = scene.effects[effect].params;
    for (size_t index = 0; index < params.size(); ++index) {
      if (is_named(params[index].name)) set_number(scene, effect, index, parse_number(value));
    }
  }
  if (std::ranges::count(names, name) == 0)
    throw UsageError(fmt::format("the {} has {}", kind_of(scene), none_among(names, name, "param")));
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
  own.push_back(file_option("--game", "A script whose functions stand in for those of `game`", game));
  own.push_back(count_option("--seed", "The seed of the random numbers (0)", seed));
  own.push_back(count_option("--threads", std::move(threads_help), threads, 1, max_threads));
  own.push_back(plugin_path_option(plugin_paths));
  own.push_back({"--time-limit", "S", "Seconds that one call of a script may take (2)",
                 [this](const std::string& text) { time_limit = parse_time_limit(text); }});
  own.push_back(
      flag_option("--no-trusted", "Refuse Python, native code, and links that lead out of the folder", no_trusted));
  return own;
}

ClientOptions EffectOptions::client_options(bool interpolate) const {
  const auto show = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); };
  return {.plugin_paths = plugin_folders(plugin_paths),
          .threads = static_cast<unsigned>(threads),
          .allow_trusted = !no_trusted,
          .report = [show](const Diagnostic& diagnostic) { show(to_string(diagnostic)); },
          .print = show,
          .time_limit = time_limit,
          .interpolate = interpolate};
}

SceneDescription EffectOptions::describe(Client& client) const {
  SceneDescription scene = describe_as_written();
  choose_languages(scene, languages, [&](const std::string& language) { return extension_of(language, client); });
  return scene;
}

SceneDescription EffectOptions::describe_as_written() const {
  SceneDescription scene = read_scene(find_effect(effect), links());
  set_params(scene);
  if (tier != Tier::automatic) set_tier(scene, tier);
  for (SceneEffect& each : scene.effects) each.precision = precision.value_or(each.precision);
  return scene;
}

void EffectOptions::set_params(SceneDescription& scene) const {
  try {
    for (const auto& [name, value] : params) set_param(scene, name, value);
  } catch (const UsageError& error) {
    throw UsageError(std::string("--set: ") + error.what());
  }
}

SceneOptions EffectOptions::scene_options() const {
  if (keys.empty()) return {.seed = seed, .warm_up = warm_up, .game = game};
  const fs::path file = resolve_path(keys);
  check_links(links(), file, {file.string()});
  return {.seed = seed, .keys = read_key_file(file), .warm_up = warm_up, .game = game};
}

Playback::Playback(EffectOptions given, ClientOptions client_options)
    : options(std::move(given)),
      client(std::move(client_options)),
      scene(context.offered_to(client), options.describe(client), options.scene_options()) {
  if (scene.failed()) throw AlreadyReported();  // in the prewarm
}

void Playback::advance(uint64_t steps) {
  for (uint64_t step = 0; step < steps; ++step) {
    if (!scene.step()) throw AlreadyReported();
  }
  if (!scene.wait_for_gpu()) throw AlreadyReported();
}

Inputs Playback::inputs() {
  Inputs found(options, client.languages());
  found.add(scene);
  return found;
}

void Playback::conclude() const {
  if (scene.any_stopped()) throw AlreadyReported();
}

}  // namespace polymote::cli
