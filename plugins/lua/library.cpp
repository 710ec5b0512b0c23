#include "library.hpp"

#include <algorithm>
#include <array>

#include "key_order.hpp"
#include "stoppable.hpp"

namespace polymote::lua {
namespace {

int print(lua_State* state) {
  const int count = lua_gettop(state);
  luaL_Buffer line;
  luaL_buffinit(state, &line);
  for (int index = 1; index <= count; ++index) {
    if (index > 1) luaL_addstring(&line, "\t");
    luaL_tolstring(state, index, nullptr);
    luaL_addvalue(&line);
  }
  luaL_addstring(&line, "\n");
  auto& context = bound<pm_context>(state);
  context.print(&context, luaL_buffaddr(&line), luaL_bufflen(&line));
  return 0;
}

// Lua does not check binary chunks, and a malformed one can write anywhere in memory.
int load_text(lua_State* state) {
  constexpr int mode = 3;
  lua_settop(state, std::max(lua_gettop(state), mode));
  lua_pushliteral(state, "t");
  lua_replace(state, mode);
  return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

// A finalizer runs when the collector chooses, which differs from tier to tier.
int set_metatable(lua_State* state) {
  if (lua_istable(state, 2)) {
    lua_pushliteral(state, "__gc");
    if (lua_rawget(state, 2) != LUA_TNIL) return luaL_error(state, "__gc is not available in scripts; use __close");
    lua_pop(state, 1);
  }
  return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

// The wrapper calls the original in its own frame, so that the original's errors name the script's line.
void wrap_global(lua_State* state, const char* name, lua_CFunction wrapper) {
  lua_getglobal(state, name);
  lua_pushcclosure(state, wrapper, 1);
  lua_setglobal(state, name);
}

int open_os(lua_State* state) {
  constexpr std::array<luaL_Reg, 3> functions{{
      {"time", [](lua_State* thread) { return lua_pushinteger(thread, 0), 1; }},
      {"clock", [](lua_State* thread) { return lua_pushnumber(thread, 0), 1; }},
      {nullptr, nullptr},
  }};
  lua_newtable(state);
  luaL_setfuncs(state, functions.data(), 0);
  return 1;
}

}  // namespace

void open_library(lua_State* state, pm_context& context) {
  const StackScope scope(state);
  for (const auto& [name, open] : {luaL_Reg{LUA_GNAME, luaopen_base},
                                   {LUA_COLIBNAME, luaopen_coroutine},
                                   {LUA_TABLIBNAME, luaopen_table},
                                   {LUA_MATHLIBNAME, luaopen_math},
                                   {LUA_UTF8LIBNAME, luaopen_utf8},
                                   {LUA_OSLIBNAME, open_os},
                                   {LUA_STRLIBNAME, luaopen_string}}) {
    luaL_requiref(state, name, open, 1);
  }
  lua_pushnil(state);
  lua_setfield(state, -2, "dump");
  for (const char* name : {"dofile", "loadfile", "warn"}) {
    lua_pushnil(state);
    lua_setglobal(state, name);
  }
  wrap_global(state, "load", load_text);
  wrap_global(state, "setmetatable", set_metatable);
  install_key_order(state);
  make_library_stoppable(state);
  lua_pushlightuserdata(state, &context);
  lua_pushcclosure(state, print, 1);
  lua_setglobal(state, "print");
}

}  // namespace polymote::lua
