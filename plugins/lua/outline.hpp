// The functions at a script's top level.
#pragma once

#include <polymote/ext/draft/outline.hpp>

#include "sources.hpp"

namespace polymote::lua {

/// The global ones, and the local ones of the script's own file.
std::vector<OutlineEntry> outline_of(lua_State* state, const Sources& sources);

}  // namespace polymote::lua
