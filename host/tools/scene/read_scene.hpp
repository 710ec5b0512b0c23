// Scene files to checked descriptions.
#pragma once

#include <filesystem>

#include "common/files/links.hpp"
#include "tools/scene/description.hpp"

namespace polymote {

/// Reads a scene and the effects that it attaches. A file without `object` is an effect, and gives a scene of that
/// effect alone. Scripts are not looked for, so that the caller can change them. Throws Error.
SceneDescription read_scene(const std::filesystem::path& file, Links links = Links::anywhere);

}  // namespace polymote
