#include "tools/cli/language_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/files/file_system.hpp"
#include "common/files/files.hpp"
#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/cli/command.hpp"

namespace polymote::cli {
namespace {

void require_script_of(const std::string& owner, SceneDescription& scene) {
  std::vector<std::string_view> owners;
  for (const ScriptUse& script : script_uses(scene)) {
    if (script.owner == owner && !script.file.empty()) return;
    if (std::ranges::count(owners, script.owner) == 0) owners.emplace_back(script.owner);
  }
  const std::string_view role = scene.lone_effect ? "emitter" : "object or emitter";
  if (std::ranges::count(owners, owner) > 0) {
    throw UsageError(fmt::format("--lang: the {} '{}' has no script", role, owner));
  }
  throw UsageError(fmt::format("--lang: the {} has {}", kind_of(scene), none_among(owners, owner, role)));
}

void swap_script(const ScriptUse& script, const std::string& language, const std::string& extension) {
  const std::filesystem::path written = std::exchange(script.file, FileSystem().twin_of(script.file, extension));
  if (script.file == written) return;
  try {
    require_file(script.file, "script", script.where);
  } catch (const Error& error) {
    Diagnostic missing = error.diagnostic();
    missing.stack = fmt::format("--lang {} asks for it in place of '{}'.", language, written.filename().string());
    throw Error(missing);
  }
}

}  // namespace

LanguageChoice parse_language(const std::string& text) {
  // An emitter's name may hold '=', and a language's does not.
  const size_t equals = text.rfind('=');
  if (text.empty() || equals == 0 || equals == text.size() - 1) {
    throw UsageError(fmt::format("'{}' is neither LANGUAGE nor EMITTER=LANGUAGE", printable(text)));
  }
  if (equals == std::string::npos) return {"", lower_case(text)};
  return {text.substr(0, equals), lower_case(text.substr(equals + 1))};
}

std::string ports_in(std::span<const LanguageChoice> choices) {
  std::map<std::string, std::string> by_owner;
  for (const auto& [owner, language] : choices) {
    if (!owner.empty()) by_owner[owner] = owner + "=" + language;
  }
  std::string text;
  for (const auto& [owner, port] : by_owner) text += (text.empty() ? "" : " ") + port;
  return text;
}

void choose_languages(SceneDescription& scene, std::vector<LanguageChoice> choices,
                      const std::function<std::string(const std::string& language)>& extension_of) {
  for (const auto& [owner, language] : choices) {
    extension_of(language);
    if (!owner.empty()) require_script_of(owner, scene);
  }
  // A choice for one script wins over a choice for all, in whichever order they were given.
  std::stable_partition(choices.begin(), choices.end(), [](const auto& choice) { return choice.owner.empty(); });
  for (const ScriptUse& script : script_uses(scene)) {
    const auto applies = [&](const auto& choice) { return choice.owner.empty() || choice.owner == script.owner; };
    const auto choice = std::find_if(choices.rbegin(), choices.rend(), applies);
    if (script.file.empty() || choice == choices.rend()) continue;
    swap_script(script, choice->language, extension_of(choice->language));
  }
}

}  // namespace polymote::cli
