// Writes random Lua programs for the differential harness.
#pragma once

#include <cstdint>
#include <string>

namespace polymote::test {

/// The same seed gives the same program. Its loops end, and few of its rows raise errors.
std::string random_lua_program(uint64_t seed);

}  // namespace polymote::test
