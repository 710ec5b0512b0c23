// One fixed order for a table's keys. Lua's own depends on addresses and a random seed, so a sum or a row of random
// draws under `pairs` would differ from run to run.
#pragma once

#include "vm/runtime.hpp"

#include <string_view>
#include <tuple>

namespace polymote::lua {

/// Keys sort by their ranks: positive integers, other integers, floats, booleans, strings, and then objects by age.
/// A string's rank is valid while Lua holds the string.
using KeyRank = std::tuple<int, lua_Integer, lua_Number, std::string_view>;

KeyRank rank_at(lua_State* state, int index);
KeyRank rank_of_integer(lua_Integer key);
KeyRank rank_of_boolean(bool key);
KeyRank rank_of_string(std::string_view key);

/// Replaces the globals `next` and `pairs` with ones that follow that order.
void install_key_order(lua_State* state);

}  // namespace polymote::lua
