// The ways in which a callback can run, and what became of one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace polymote {

/// `automatic` is only ever asked for, and `native` only ever reported.
enum class Tier : uint8_t { automatic, interpreted, vector, jit, native };

constexpr std::string_view name_of(Tier tier) {
  switch (tier) {
    case Tier::automatic: return "auto";
    case Tier::interpreted: return "interpreted";
    case Tier::vector: return "vector";
    case Tier::jit: return "jit";
    case Tier::native: break;
  }
  return "native";
}

/// What kept code in the interpreter.
struct Reason {
  Location where;
  std::string why;
};

struct CallbackStatus {
  std::string_view name;
  Tier tier = Tier::interpreted;
  std::optional<Reason> reason;  // for a particle's callback that could not be compiled
  uint64_t replayed = 0;         // calls that compiled code handed back to the interpreter
};

}  // namespace polymote
