// The ways in which a callback can run, and the way that it got.
#pragma once

#include <polymote/polymote.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/diagnostic.hpp"

namespace polymote {

/// `automatic` is only ever asked for, and `native` only ever reported.
enum class Tier : uint8_t { automatic, interpreted, vector, jit, gpu, native };

/// Those that can be asked for.
inline constexpr std::array tier_choices{Tier::automatic, Tier::interpreted, Tier::vector, Tier::jit, Tier::gpu};

constexpr std::string_view name_of(Tier tier) {
  switch (tier) {
    case Tier::automatic: return "auto";
    case Tier::interpreted: return "interpreted";
    case Tier::vector: return "vector";
    case Tier::jit: return "jit";
    case Tier::gpu: return "gpu";
    case Tier::native: break;
  }
  return "native";
}

/// To and from PM_TIER_*, other than the default.
static_assert(PM_TIER_NATIVE == PM_TIER_AUTO + static_cast<int>(Tier::native));
inline uint32_t to_public(Tier tier) { return PM_TIER_AUTO + static_cast<uint32_t>(tier); }
inline Tier to_tier(uint32_t tier) { return static_cast<Tier>(tier - PM_TIER_AUTO); }

enum class Precision : uint8_t { exact, fast };

struct CallbackStatus {
  std::string_view name;
  Tier tier = Tier::interpreted;
  std::optional<Reason> reason;  // for a particle's callback that could not be compiled
  uint64_t replayed = 0;         // calls that compiled code handed back to the interpreter
};

}  // namespace polymote
