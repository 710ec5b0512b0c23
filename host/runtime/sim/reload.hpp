// How an instance of a reloaded effect takes over from the one that was playing.
#pragma once

#include <cmath>
#include <cstdint>

#include "common/files/file_system.hpp"

namespace polymote {

/// The predecessor is left as it is, so it can play on if its successor fails to load. They share the scripts that have
/// not changed, and so only one of them may be stepped from then on.
template <class Playing>
struct ReloadSource {
  const Playing& from;
  const FileSet& changed;  // since it was loaded
};

/// The first step of the new length that starts no earlier, so that no particle is younger than 0.
inline uint64_t rescaled_steps(uint64_t steps, double old_rate, double new_rate) {
  return old_rate == new_rate ? steps
                              : static_cast<uint64_t>(std::ceil(static_cast<double>(steps) * new_rate / old_rate));
}

}  // namespace polymote
