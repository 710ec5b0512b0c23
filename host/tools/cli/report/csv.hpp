// The live particles as CSV.
#pragma once

#include <string>

#include "tools/scene/scene.hpp"

namespace polymote::cli {

/// By emitter, then id. There is a column for each attribute of any emitter, empty for the emitters that lack it.
std::string particles_csv(const Scene& scene);

}  // namespace polymote::cli
