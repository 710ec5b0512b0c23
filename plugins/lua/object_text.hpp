// Text for tables, functions and coroutines that is the same in every run. Lua's own holds their addresses.
#pragma once

#include "state.hpp"

namespace polymote::lua {

/// As luaL_tolstring, with a number in place of the address. Objects are numbered as they are first turned into text.
void push_text(lua_State* state, int index);

/// Replaces `tostring` and `string.format` with ones that give the same.
void install_object_text(lua_State* state);

}  // namespace polymote::lua
