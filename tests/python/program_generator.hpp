// Writes random Python programs for the differential fuzzer.
#pragma once

#include <cstdint>
#include <string>

namespace polymote::test {

/// A script for support/differential.hpp. The same seed gives the same program, and every program ends.
std::string random_python_program(uint64_t seed);

}  // namespace polymote::test
