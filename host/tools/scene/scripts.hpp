// The scripts of a scene or an effect, taken together.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "tools/scene/description.hpp"

namespace polymote {

/// In the order of `script_uses`.
std::vector<std::filesystem::path> scripts_of(SceneDescription scene);

/// With each script's twin in the language that has this extension, whether or not that file exists.
SceneDescription with_scripts_in(std::string_view extension, SceneDescription scene);

}  // namespace polymote
