#include "outline.hpp"

namespace polymote::lua {

std::vector<OutlineEntry> outline_of(lua_State* state, const Sources& sources) {
  std::vector<OutlineEntry> entries;
  const StackScope scope(state);
  lua_pushglobaltable(state);
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) != LUA_TSTRING || lua_type(state, -1) != LUA_TFUNCTION) continue;
    lua_Debug function{};
    lua_pushvalue(state, -1);
    lua_getinfo(state, ">S", &function);
    if (const auto file = sources.path_of(function.source)) {
      entries.push_back({lua_tostring(state, -2), *file, static_cast<uint32_t>(function.linedefined)});
    }
  }
  for (const auto& [signature, line] : sources.survey().local_functions()) {
    entries.push_back({signature.first, sources.script(), static_cast<uint32_t>(line)});
  }
  return entries;
}

}  // namespace polymote::lua
