// What the commands write for --json.
#pragma once

#include <string>

#include "loader/plugins.hpp"
#include "particles/effect.hpp"

namespace polymote::cli {

/// Throws Error if a callback cannot run on the tier that was asked for.
std::string instance_json(Instance& instance);

std::string plugins_json(Plugins& plugins);

}  // namespace polymote::cli
