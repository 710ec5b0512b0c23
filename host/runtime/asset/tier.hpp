// The ways in which a callback can run.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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

}  // namespace polymote
