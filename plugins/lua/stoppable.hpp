// Versions of the library functions that a hook alone would not stop.
#pragma once

#include "state.hpp"

namespace polymote::lua {

/// Replaces them in the open libraries of a Guard's state.
void make_library_stoppable(lua_State* state);

}  // namespace polymote::lua
