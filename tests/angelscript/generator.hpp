// Writes random, well-typed AngelScript programs for run_differential.
#pragma once

#include <cstdint>
#include <string>

namespace polymote::test {

/// The same seed gives the same program. Every program ends, and reads no variable that it has not set.
std::string random_angelscript(uint64_t seed);

}  // namespace polymote::test
