// A `table.sort` that leaves equal elements in the same order in every run. Lua's own takes its pivots from the clock
// once a partition has come out lopsided.
#pragma once

#include "state.hpp"

namespace polymote::lua {

void install_sort(lua_State* state);

}  // namespace polymote::lua
