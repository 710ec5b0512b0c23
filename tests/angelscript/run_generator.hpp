// Writes random AngelScript scripts whose callbacks share state, for support/whole_runs.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace polymote::test {

/// One for each emitter. The same seed gives the same scripts.
std::array<std::string, 2> random_angelscript_run(uint64_t seed);

}  // namespace polymote::test
