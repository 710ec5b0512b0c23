// The tier that a callback runs on, and why.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/diagnostic.hpp"
#include "runtime/asset/tier.hpp"

namespace polymote {

struct CallbackStatus {
  std::string_view name;
  Tier tier = Tier::interpreted;
  std::optional<Reason> reason;  // for a particle's callback that could not be compiled
  uint64_t replayed = 0;         // calls that compiled code handed back to the interpreter
};

}  // namespace polymote
