#include "tools/cli/installation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "common/files/files.hpp"
#include "common/text/text.hpp"
#include "tools/platform/system.hpp"

namespace polymote::cli {
namespace {

namespace fs = std::filesystem;

fs::path prefix() { return program_file().parent_path().parent_path(); }

fs::path effects_folder() { return prefix() / "share/polymote/effects"; }

fs::path bundled_file(const std::string& name) { return effects_folder() / name / (name + ".toml"); }

}  // namespace

std::vector<fs::path> plugin_folders(std::vector<fs::path> first) {
  if (const char* variable = std::getenv("POLYMOTE_PLUGIN_PATH")) {
    std::istringstream list(variable);
    for (std::string folder; std::getline(list, folder, path_list_separator);) {
      if (!folder.empty()) first.emplace_back(folder);
    }
  }
  first.push_back(prefix() / "lib/polymote");
  return first;
}

fs::path conformance_program() { return prefix() / "lib/polymote/polymote-conformance"; }

fs::path workloads_folder() { return prefix() / "share/polymote/workloads"; }

std::vector<std::string> bundled_effects() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& folder : fs::directory_iterator(effects_folder(), ignored)) {
    const std::string name = folder.path().filename();
    if (fs::is_regular_file(bundled_file(name), ignored)) names.push_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

fs::path find_effect(const std::string& argument) {
  fs::path file = resolve_path(argument);
  const std::vector<std::string> names = bundled_effects();
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) && std::binary_search(names.begin(), names.end(), argument)) {
    return bundled_file(argument);
  }
  if (file.has_extension() || file.has_parent_path() || fs::exists(file, ignored)) {
    require_file(file, "effect", {argument});
    return file;
  }
  const std::string guess = did_you_mean(argument, std::vector<std::string_view>(names.begin(), names.end()));
  throw Error({argument}, fmt::format("'{}' is neither a file nor a bundled effect{}", printable(argument),
                                      guess.empty() ? "; 'polymote list' names those" : guess));
}

}  // namespace polymote::cli
