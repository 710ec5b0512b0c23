// The state of an effect or a scene, for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tools/scene/scene.hpp"

namespace polymote::cli {

/// "file:line: why".
std::string to_string(const Reason& reason);

/// "1 step", "2 steps".
std::string counted(uint64_t count, std::string_view noun);

/// The time, the objects that can move, each emitter's counts and its callbacks' tiers, and the events. Throws Error as
/// InstanceView::callbacks does.
std::string summarise(const Scene& scene);

}  // namespace polymote::cli
