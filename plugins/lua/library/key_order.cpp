#include "library/key_order.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "library/key_index.hpp"
#include "vm/limiter.hpp"

namespace polymote::lua {
namespace {

namespace group {
enum { start, positive_integers, other_integers, floats, booleans, strings, objects, addresses };
}

// Records and C functions without upvalues are not blocks of their own, so they have no serial number.
KeyRank rank_of_object(lua_State* state, int index) {
  const void* const address = lua_topointer(state, index);
  if (lua_type(state, index) == LUA_TUSERDATA ||
      (lua_iscfunction(state, index) != 0 && lua_upvalueid(state, index, 1) == nullptr)) {
    return {group::addresses, reinterpret_cast<intptr_t>(address), 0, {}};
  }
  lua_State* const coroutine = lua_tothread(state, index);
  return {group::objects, Limiter::serial_number(coroutine != nullptr ? lua_getextraspace(coroutine) : address), 0, {}};
}

/// As `push_next_indexed`, for a table without an index. The stack holds the table and one more value.
int push_next_scanned(lua_State* state, const KeyRank& after) {
  constexpr int least_key = 3;
  lua_pushnil(state);
  std::optional<KeyRank> least;
  lua_Integer keys = 0;
  for (lua_pushnil(state); lua_next(state, 1) != 0; lua_pop(state, 1), ++keys) {
    const KeyRank rank = rank_at(state, -2);
    if (rank <= after || (least && *least < rank) || is_write_barrier(state, -1)) continue;
    least = rank;
    lua_copy(state, -2, least_key);
  }
  count_scan(state, keys);
  if (!least) return 1;
  lua_pushvalue(state, least_key);
  lua_rawget(state, 1);
  return 2;
}

int next(lua_State* state) {
  luaL_checktype(state, 1, LUA_TTABLE);
  lua_settop(state, 2);
  const KeyRank after = rank_at(state, 2);
  if (std::isnan(std::get<2>(after))) raise(state, "invalid key to 'next'");
  if (std::get<0>(after) <= group::positive_integers && std::get<1>(after) < LUA_MAXINTEGER) {
    lua_pushinteger(state, std::get<1>(after) + 1);
    if (lua_rawgeti(state, 1, std::get<1>(after) + 1) != LUA_TNIL) return 2;
    lua_settop(state, 2);
  }
  const std::optional<int> results = push_next_indexed(state, after);
  return results ? *results : push_next_scanned(state, after);
}

// A quicker `next` for one pass over one table. Its upvalues are the table, the keys in order, and the place of the
// last key that it gave.
int next_listed(lua_State* state) {
  const lua_Integer last = lua_tointeger(state, lua_upvalueindex(3));
  lua_settop(state, 2);
  lua_rawgeti(state, lua_upvalueindex(2), last);
  if (lua_rawequal(state, 1, lua_upvalueindex(1)) == 0 || lua_rawequal(state, 2, 3) == 0) return next(state);
  for (lua_Integer at = last + 1;; ++at) {
    lua_settop(state, 0);
    if (lua_rawgeti(state, lua_upvalueindex(2), at) == LUA_TNIL) return 1;
    lua_pushvalue(state, 1);
    if (lua_rawget(state, lua_upvalueindex(1)) == LUA_TNIL) continue;  // removed on the way
    lua_pushinteger(state, at);
    lua_replace(state, lua_upvalueindex(3));
    return 2;
  }
}

/// Pushes a list of the keys of the table at index 1, in order.
void push_sorted_keys(lua_State* state) {
  std::vector<std::pair<KeyRank, lua_Integer>> ranks;
  lua_newtable(state);
  const int unsorted = lua_gettop(state);
  for (lua_pushnil(state); lua_next(state, 1) != 0;) {
    if (is_write_barrier(state, -1)) {
      lua_pop(state, 1);
      continue;
    }
    lua_copy(state, -2, -1);
    ranks.emplace_back(rank_at(state, -1), ranks.size() + 1);
    lua_rawseti(state, unsorted, ranks.back().second);
  }
  std::sort(ranks.begin(), ranks.end());
  lua_createtable(state, static_cast<int>(ranks.size()), 0);
  lua_Integer at = 0;
  for (const auto& ranked : ranks) {
    lua_rawgeti(state, unsorted, ranked.second);
    lua_rawseti(state, -2, ++at);
  }
  lua_remove(state, unsorted);
}

int pairs(lua_State* state) {
  luaL_checkany(state, 1);
  if (luaL_getmetafield(state, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(state, 1);
    lua_call(state, 1, 3);
    return 3;
  }
  if (lua_istable(state, 1)) {
    lua_pushvalue(state, 1);
    push_sorted_keys(state);
    lua_pushinteger(state, 0);
    lua_pushcclosure(state, next_listed, 3);
  } else {
    lua_pushcfunction(state, next);  // which raises the usual error
  }
  lua_pushvalue(state, 1);
  lua_pushnil(state);
  return 3;
}

}  // namespace

KeyRank rank_at(lua_State* state, int index) {
  switch (lua_type(state, index)) {
    case LUA_TNIL: return {group::start, 0, 0, {}};
    case LUA_TBOOLEAN: return rank_of_boolean(lua_toboolean(state, index) != 0);
    case LUA_TNUMBER: {
      int whole = 0;
      const lua_Integer integer = lua_tointegerx(state, index, &whole);
      return whole != 0 ? rank_of_integer(integer) : KeyRank{group::floats, 0, lua_tonumber(state, index), {}};
    }
    case LUA_TSTRING: return rank_of_string(string_at(state, index));
    default: return rank_of_object(state, index);
  }
}

KeyRank rank_of_integer(lua_Integer key) {
  return {key > 0 ? group::positive_integers : group::other_integers, key, 0, {}};
}
KeyRank rank_of_boolean(bool key) { return {group::booleans, key ? 1 : 0, 0, {}}; }
KeyRank rank_of_string(std::string_view key) { return {group::strings, 0, 0, key}; }

void install_key_order(lua_State* state) {
  lua_register(state, "next", next);
  lua_register(state, "pairs", pairs);
}

}  // namespace polymote::lua
