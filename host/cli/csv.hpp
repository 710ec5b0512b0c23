// The live particles as CSV.
#pragma once

#include <string>

#include "particles/effect.hpp"

namespace polymote::cli {

/// By emitter, then id. There is a column for each attribute of any emitter, empty for the emitters that lack it.
std::string particles_csv(const Instance& instance);

}  // namespace polymote::cli
