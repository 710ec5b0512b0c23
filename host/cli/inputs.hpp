// The files that an effect or a scene is made from, which a command must not write over.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "scene/description.hpp"

namespace polymote::cli {

/// Its `named_files`, and then `keys`, which may be empty.
std::vector<std::filesystem::path> inputs_of(const SceneDescription& scene, const std::filesystem::path& keys);

/// Throws UsageError if an output is an input, under whatever name or link.
void refuse_to_overwrite(std::span<const std::filesystem::path> inputs, std::span<const std::filesystem::path> outputs,
                         std::string_view option);

}  // namespace polymote::cli
