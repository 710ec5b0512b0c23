#include "tools/scene/variants.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/files/file_system.hpp"

namespace polymote {

LanguageVariant make_variant(SceneDescription scene, std::span<const Language> languages) {
  LanguageVariant variant{.scene = std::move(scene)};
  std::set<std::string> names;
  for (const std::filesystem::path& script : scripts_of(variant.scene)) {
    const Language* const language = language_of(script, languages);
    const std::string name = language != nullptr ? language->name : script.extension().string();
    if (!names.insert(name).second) continue;
    variant.native = names.size() == 1 && language != nullptr && language->native;
    variant.language += (names.size() == 1 ? "" : "+") + name;
    if (language == nullptr) {
      variant.without_plugin = script;
    } else {
      variant.trusted |= language->trusted;
      variant.plugins.push_back(language->file);
    }
  }
  return variant;
}

std::vector<LanguageVariant> other_variants(const SceneDescription& scene, std::span<const Language> languages,
                                            const DiagnosticSink& report, std::string_view advice) {
  const auto is_file = [](const std::filesystem::path& script) {
    std::error_code ignored;
    return is_regular_file(script, ignored);
  };
  std::vector<LanguageVariant> variants;
  for (const Language& language : languages) {
    SceneDescription twin = scene;
    for (const ScriptUse& script : script_uses(twin)) {
      if (!script.file.empty()) script.file = FileSystem().twin_of(script.file, language.extension);
    }
    const std::vector<std::filesystem::path> scripts = scripts_of(twin);
    if (scripts == scripts_of(scene) || std::ranges::none_of(scripts, is_file)) continue;
    if (const auto missing = std::ranges::find_if_not(scripts, is_file); missing != scripts.end()) {
      report({.severity = Severity::note,
              .message = fmt::format("{} is left out: there is no {}{}", language.name, missing->string(),
                                     fmt::format(fmt::runtime(advice), language.name))});
    } else {
      variants.push_back(make_variant(std::move(twin), languages));
    }
  }
  return variants;
}

}  // namespace polymote
