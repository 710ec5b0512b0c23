// Scene files to checked descriptions.
#pragma once

#include <filesystem>

#include "common/files/links.hpp"
#include "common/toml/setting.hpp"
#include "tools/client/client.hpp"
#include "tools/scene/description.hpp"

namespace polymote {

/// Reads a scene and the effects that it attaches. A file without `object` is an effect, and gives a scene of that
/// effect alone. It opens no plugin and looks for no script, so the caller can change them. Throws Error.
SceneDescription read_scene(const std::filesystem::path& file, Links links = Links::anywhere);

/// From the top-level table of an effect file. `text` is the file as edited, if it has been. Throws Error.
View view_of_effect(Client& client, const std::filesystem::path& file, const Setting& document,
                    std::string_view text = {});

/// What a scene keeps of one effect file. `tool` may give its text and ask for its keys. Throws Error.
SceneEffect describe_effect(Client& client, const std::filesystem::path& file, pm_tool_load_desc tool = {});

}  // namespace polymote
