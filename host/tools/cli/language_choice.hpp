// The option --lang, which swaps scripts for their twins in another language.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/scene/description.hpp"

namespace polymote::cli {

struct LanguageChoice {
  std::string owner;  // an emitter or an object; empty for all
  std::string language;
};

/// Throws UsageError.
LanguageChoice parse_language(const std::string& text);

/// The choices that name an emitter or an object, as in "smoke=lua water=python". Empty if none does.
std::string ports_in(std::span<const LanguageChoice> choices);

/// `extension_of` gives a language's extension, or throws. Throws Error or UsageError.
void choose_languages(SceneDescription& scene, std::vector<LanguageChoice> choices,
                      const std::function<std::string(const std::string& language)>& extension_of);

/// "effect" or "scene", for messages.
inline std::string_view kind_of(const SceneDescription& scene) { return scene.lone_effect ? "effect" : "scene"; }

}  // namespace polymote::cli
