#include "cli/inputs.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"

namespace polymote::cli {

namespace fs = std::filesystem;

std::vector<fs::path> inputs_of(const SceneDescription& scene, const fs::path& keys) {
  std::vector<fs::path> files = named_files(scene);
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
