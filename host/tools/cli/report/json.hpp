// What the commands write for --json.
#pragma once

#include <string>

#include "tools/scene/scene.hpp"

namespace polymote::cli {

/// Throws Error if a callback cannot run on the tier that was asked for.
std::string scene_json(const Scene& scene);

std::string plugins_json(const Client& client);

}  // namespace polymote::cli
