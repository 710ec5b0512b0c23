#include "tools/bench/subject.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/files/files.hpp"
#include "tools/scene/scripts.hpp"

namespace polymote::bench {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path fast_build_of(fs::path library) { return library.replace_extension(".fast" + library.extension().string()); }

/// A script without a plugin goes by its extension.
Version make_version(SceneDescription scene, std::span<const Language> languages) {
  Version version{.scene = std::move(scene)};
  std::vector<std::string> names;
  for (const fs::path& script : scripts_of(version.scene)) {
    const Language* const language = language_of(script, languages);
    const std::string name = language != nullptr ? language->name : script.extension().string();
    if (std::ranges::find(names, name) != names.end()) continue;
    version.native = names.empty() && language != nullptr && language->native;
    version.language += (names.empty() ? "" : "+") + name;
    names.push_back(name);
    if (language == nullptr) {
      version.without_plugin = script;
      continue;
    }
    version.trusted = version.trusted || language->trusted;
    version.plugins.push_back(language->file);
  }
  return version;
}

void scale_bursts(EmitterDescription& emitter, double density) {
  for (Burst& burst : emitter.bursts) {
    if (burst.count == 0) continue;
    burst.count =
        static_cast<uint64_t>(std::clamp(std::round(static_cast<double>(burst.count) * density), 1.0, max_rate));
  }
}

}  // namespace

std::vector<Version> versions_of(const Subject& subject, std::span<const Language> languages,
                                 const DiagnosticSink& report) {
  const SceneDescription& scene = subject.scene;
  std::vector<Version> versions{make_version(scene, languages)};
  for (const ScriptUse& script : script_uses(versions.front().scene)) {
    if (!script.file.empty()) require_file(script.file, "script", script.where);
  }
  if (subject.port) {
    if (scripts_of(*subject.port) == scripts_of(scene)) return versions;
    Version& port = versions.emplace_back(make_version(*subject.port, languages));
    if (port.language == versions.front().language) port.language += " (port)";
    return versions;
  }
  for (const Language& language : languages) {
    SceneDescription twin = with_scripts_in(language.extension, scene);
    const std::vector<fs::path> scripts = scripts_of(twin);
    if (scripts == scripts_of(scene) || std::ranges::none_of(scripts, is_file)) continue;
    if (const auto missing = std::ranges::find_if_not(scripts, is_file); missing != scripts.end()) {
      report({Severity::note, {}, fmt::format("{} is left out: there is no {}", language.name, missing->string())});
    } else {
      versions.push_back(make_version(std::move(twin), languages));
    }
  }
  std::stable_partition(versions.begin() + 1, versions.end(), [](const Version& one) { return !one.native; });
  return versions;
}

bool has_fast_build(const Version& version) {
  return version.native && std::ranges::any_of(scripts_of(version.scene), is_file, fast_build_of);
}

SceneDescription scene_for(const Version& version, Size size, Precision precision) {
  SceneDescription scene = version.scene;
  for (EffectDescription& effect : scene.effects) {
    effect.precision = precision;
    effect.prewarm = 0;
    for (EmitterDescription& emitter : effect.emitters) {
      scale_bursts(emitter, size.density);
      if (version.native && precision == Precision::fast && is_file(fast_build_of(emitter.script))) {
        emitter.script = fast_build_of(emitter.script);
      }
    }
  }
  for (size_t copy = 1; copy < size.copies; ++copy) {
    for (ObjectDescription object : version.scene.objects) {
      object.name += fmt::format(" {}", copy + 1);
      scene.objects.push_back(std::move(object));
    }
  }
  return scene;
}

}  // namespace polymote::bench
