// Text for tables, functions and coroutines that is the same in every run. Lua's own text holds their addresses.
#include <bit>

#include "library/library.hpp"

namespace polymote::lua {
namespace {

/// Its address is the registry's key for the numbers, by object. The last one given is under the key 0.
const char numbers_key = 0;

bool is_object(lua_State* state, int index) {
  const int type = lua_type(state, index);
  return type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD || type == LUA_TUSERDATA;
}

/// The object's number, as a pointer for "%p".
void* number_of(lua_State* state, int index) {
  const StackScope scope(state);
  push_registered_weak_table(state, &numbers_key);
  const int numbers = lua_gettop(state);
  lua_pushvalue(state, index);
  if (lua_rawget(state, numbers) == LUA_TNIL) {
    lua_rawgeti(state, numbers, 0);
    lua_pushinteger(state, lua_tointeger(state, -1) + 1);
    lua_pushvalue(state, -1);
    lua_rawseti(state, numbers, 0);
    lua_pushvalue(state, index);
    lua_pushvalue(state, -2);
    lua_rawset(state, numbers);
  }
  return std::bit_cast<void*>(static_cast<intptr_t>(lua_tointeger(state, -1)));
}

int to_string(lua_State* state) {
  luaL_checkany(state, 1);
  push_text(state, 1);
  return 1;
}

int format(lua_State* state) {
  const std::string_view pattern = string_argument(state, 1);
  int argument = 1;
  for (size_t at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%', at + 1)) {
    at = pattern.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos) break;
    if (pattern[at] == '%') continue;
    if (++argument > lua_gettop(state)) break;
    if (!is_object(state, argument)) continue;
    if (pattern[at] == 's') {
      push_text(state, argument);
    } else if (pattern[at] == 'p') {
      lua_pushlightuserdata(state, number_of(state, argument));
    } else {
      continue;
    }
    lua_replace(state, argument);
  }
  return call_original(state);
}

}  // namespace

void push_text(lua_State* state, int index) {
  const int top = lua_gettop(state);
  if (!is_object(state, index) || luaL_getmetafield(state, index, "__tostring") != LUA_TNIL) {
    lua_settop(state, top);
    luaL_tolstring(state, index, nullptr);
    return;
  }
  const bool named = luaL_getmetafield(state, index, "__name") == LUA_TSTRING;
  lua_pushfstring(state, "%s: %p", named ? lua_tostring(state, -1) : luaL_typename(state, index),
                  number_of(state, index));
  lua_copy(state, -1, top + 1);
  lua_settop(state, top + 1);
}

void install_object_text(lua_State* state) {
  const StackScope scope(state);
  lua_register(state, "tostring", to_string);
  lua_getglobal(state, LUA_STRLIBNAME);
  wrap_function(state, "format", format);
}

}  // namespace polymote::lua
