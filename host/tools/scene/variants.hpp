// A scene or an effect in each language that has its scripts.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tools/client/client.hpp"
#include "tools/scene/description.hpp"

namespace polymote {

/// A scene with one choice of scripts.
struct LanguageVariant {
  std::string language;  // such as "lua+python", or empty without a script; one without a plugin goes by its extension
  SceneDescription scene;
  std::vector<std::filesystem::path> plugins;
  std::filesystem::path without_plugin;  // a script that no plugin reads
  bool native = false;
  bool trusted = false;
};

LanguageVariant make_variant(SceneDescription scene, std::span<const Language> languages);

/// The scene in each other language that has all its scripts. One that has only some gets a note, which ends with
/// `advice`; a "{}" there stands for the language.
std::vector<LanguageVariant> other_variants(const SceneDescription& scene, std::span<const Language> languages,
                                            const DiagnosticSink& report, std::string_view advice = "");

}  // namespace polymote
