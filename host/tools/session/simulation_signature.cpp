#include "tools/session/simulation_signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"

namespace polymote {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Headings and axes are stored only for the alignments that need them. In a 2D effect, particles take their size from
/// their picture.
bool is_look(const KeyInfo& key, bool in_pixels) {
  if (is_among(key.name, {"mesh", "align"}) || (in_pixels && is_among(key.name, {"texture", "flipbook"}))) return false;
  return is_among(key.section, {"look", "over life"});
}

void add_to_signature(std::string& signature, std::string_view name, const Setting& value) {
  signature += fmt::format("{} = {}\n", name, spelt(value));
}

void add_effect_to_signature(std::string& signature, const SceneEffect& effect, const Draft& draft) {
  const KeyInfo* const emitters = draft.keys.find("emitter");  // null for a bare script
  for (const KeyInfo& emitter : emitters != nullptr ? emitters->keys : std::span<const KeyInfo>()) {
    signature += "[[emitter]]\n";
    for (const KeyInfo& key : emitter.keys) {
      if (key.value && !is_look(key, effect.in_pixels)) add_to_signature(signature, key.name, *key.value);
    }
  }
  for (const SceneParam& param : effect.params) signature += fmt::format("{} = {}\n", param.name, param.value);
  for (const SceneEmitter& emitter : effect.emitters)
    signature += fmt::format("{} on {}\n", emitter.script.string(), name_of(emitter.tier));
}

}  // namespace

std::string simulation_signature(const SceneDescription& scene, const Document& document) {
  std::string signature;
  const auto add_top_level = [&](const Draft& draft) {
    for (const Setting& value : draft.values.items) {
      if (!is_among(value.key, {"view", "emitter"})) add_to_signature(signature, value.key, value);
    }
  };
  if (!scene.lone_effect) add_top_level(*document.draft(scene.file));
  for (const ObjectDescription& object : scene.objects) signature += object.behaviour.string() + '\n';
  for (const SceneEffect& effect : scene.effects) {
    add_top_level(*document.draft(effect.file));
    add_effect_to_signature(signature, effect, *document.draft(effect.file));
  }
  return signature;
}

bool may_affect_simulation(const std::filesystem::path& file, const SceneDescription& scene, const Document& document) {
  const auto is_its_file = [&](const SceneEffect& effect) { return normal_path(effect.file) == file; };
  const auto reads_images = [&](const SceneEffect& effect) {
    const KeyInfo* const data = document.key(effect.file, {"data"});
    return effect.in_pixels || (data != nullptr && !data->keys.empty());
  };
  const std::string extension = lower_case(file.extension().string());
  if (is_among(extension, {".png", ".jpg", ".jpeg"})) return std::ranges::any_of(scene.effects, reads_images);
  if (extension == ".toml") return normal_path(scene.file) != file && std::ranges::none_of(scene.effects, is_its_file);
  return !is_among(extension, {".frag", ".glsl"});
}

}  // namespace polymote
