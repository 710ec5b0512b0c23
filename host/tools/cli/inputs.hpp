// The files that an effect or a scene is made from, which a command must not write over.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/links.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::cli {

struct EffectOptions;

/// No run loads every helper: one may be loaded later, or only by a script's twin in another language. So this also
/// searches the scripts' text for the names of files, and protects every file that has a language's extension.
class Inputs {
 public:
  /// The key file.
  Inputs(const EffectOptions& options, std::span<const Language> languages);

  /// The files that it names, and its scripts' twins.
  void add(const SceneDescription& scene);
  /// The same, and the helpers that its scripts have loaded so far.
  void add(const Scene& scene);
  /// A file that is not a script.
  void add_data(const std::filesystem::path& file) { files_.insert(file); }

  /// Throws UsageError if an output would replace an input, under whatever name or link, or any script, effect file or
  /// JSON file. `own_json` is the JSON file that the command may replace.
  void refuse_to_overwrite(std::span<const std::filesystem::path> outputs, std::string_view option,
                           const std::filesystem::path& own_json = {}) const;

 private:
  std::set<std::filesystem::path> with_mentioned_files() const;
  std::string_view protected_kind(const std::filesystem::path& file) const;

  Links links_;
  std::vector<std::string> extensions_;
  std::set<std::filesystem::path> files_;
  std::set<std::filesystem::path> scripts_;
};

}  // namespace polymote::cli
