// The part of Lua's standard library that scripts get: nothing that reaches outside, or tells the time.
#pragma once

#include <polymote/plugin_abi.h>

#include "sources.hpp"
#include "state.hpp"

namespace polymote::lua {

void open_library(lua_State* state, pm_context& context, const Sources& sources);

}  // namespace polymote::lua
