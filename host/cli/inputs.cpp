#include "cli/inputs.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"

namespace polymote::cli {

namespace fs = std::filesystem;

namespace {

void add_inputs(const EffectDescription& effect, std::vector<fs::path>& files) {
  files.push_back(effect.file);
  const auto add_texture = [&](const TextureSource& texture) {
    if (const auto* file = std::get_if<fs::path>(&texture)) files.push_back(*file);
  };
  for (const EmitterDescription& emitter : effect.emitters) {
    if (!emitter.script.empty()) files.push_back(emitter.script);
    if (!emitter.look.shader.empty()) files.push_back(emitter.look.shader);
    add_texture(emitter.look.texture);
    if (emitter.look.trail) add_texture(emitter.look.trail->texture);
  }
}

}  // namespace

std::vector<fs::path> inputs_of(const SceneDescription& scene, const fs::path& keys) {
  std::vector<fs::path> files{scene.file};
  for (const ObjectDescription& object : scene.objects) {
    if (!object.behaviour.empty()) files.push_back(object.behaviour);
  }
  for (const EffectDescription& effect : scene.effects) add_inputs(effect, files);
  if (!keys.empty()) files.push_back(keys);
  return files;
}

void refuse_to_overwrite(std::span<const fs::path> inputs, std::span<const fs::path> outputs, std::string_view option) {
  std::error_code ignored;
  for (const fs::path& output : outputs) {
    if (!fs::exists(output, ignored)) continue;
    for (const fs::path& input : inputs) {
      if (!fs::equivalent(input, output, ignored)) continue;
      throw UsageError(fmt::format("{}: writing '{}' would destroy '{}', which the effect reads; choose another name",
                                   option, output.string(), input.string()));
    }
  }
}

}  // namespace polymote::cli
