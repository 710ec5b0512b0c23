#include "vm/weak_tables.hpp"

namespace polymote::lua {
namespace {

/// Its address is the registry's key for the metatables. Each maps to true, or to its __mode while that is hidden.
const char metatables_key = 0;

/// Hides each __mode by swapping it with the metatable's entry in the list, or swaps it back. No key is added, so this
/// allocates nothing.
void swap_modes(lua_State* state, bool is_hidden) {
  const StackScope scope(state);
  push_registered_weak_table(state, &metatables_key);
  const int list = lua_gettop(state);
  const int metatable = list + 1;
  const int entry = list + 2;
  const int mode = list + 3;
  for (lua_pushnil(state); lua_next(state, list) != 0; lua_settop(state, metatable)) {
    push_raw_field(state, metatable, "__mode");
    if (lua_type(state, is_hidden ? entry : mode) != LUA_TSTRING) continue;
    lua_pushliteral(state, "__mode");
    lua_pushvalue(state, entry);
    lua_rawset(state, metatable);
    lua_pushvalue(state, metatable);
    lua_pushvalue(state, mode);
    lua_rawset(state, list);
  }
}

}  // namespace

void WeakTables::note_metatable(lua_State* state, int index) {
  const StackScope scope(state);
  if (!in_use_) {
    if (!sources_.mentions_mode() && push_raw_field(state, index, "__mode") == LUA_TNIL) return;
    in_use_ = true;
    lua_gc(state, LUA_GCSTOP);
  }
  push_registered_weak_table(state, &metatables_key);
  lua_pushvalue(state, index);
  lua_pushboolean(state, 1);
  lua_rawset(state, -3);
}

void WeakTables::collect_keeping_entries(lua_State* state) {
  swap_modes(state, false);
  lua_gc(state, LUA_GCCOLLECT);
  swap_modes(state, true);
}

bool WeakTables::clear(lua_State* state) {
  if (!in_use_ || stopped_by_script_ || !std::exchange(called_, false)) return false;
  lua_gc(state, LUA_GCCOLLECT);
  return true;
}

int WeakTables::collect_garbage(lua_State* state) {
  const std::string_view option = luaL_optstring(state, 1, "collect");
  if (option == "count") {
    lua_pushnumber(state, 0);
  } else if (option == "step") {
    if (in_use_) lua_gc(state, LUA_GCCOLLECT);
    lua_pushboolean(state, 1);
  } else if (option == "stop" || option == "restart") {
    stopped_by_script_ = option == "stop";
    lua_pushinteger(state, 0);
  } else if (option == "isrunning") {
    lua_pushboolean(state, stopped_by_script_ ? 0 : 1);
  } else {
    return call_original(state);
  }
  return 1;
}

}  // namespace polymote::lua
