// Scene files to checked descriptions.
#pragma once

#include <filesystem>

#include "common/files/links.hpp"
#include "tools/client/client.hpp"
#include "tools/scene/description.hpp"

namespace polymote {

/// Reads a scene and the effects that it attaches. A file without `object` is an effect, and gives a scene of that
/// effect alone. It opens no plugin and looks for no script, so the caller can change them. Throws Error.
SceneDescription read_scene(const std::filesystem::path& file, Links links = Links::anywhere);

/// What a scene keeps of one effect file. Throws Error.
SceneEffect read_effect_keys(Client& client, const std::filesystem::path& file);

}  // namespace polymote
