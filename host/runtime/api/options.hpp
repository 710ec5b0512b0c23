// A game's options, checked and turned into the runtime's.
#pragma once

#include <polymote/polymote.hpp>

#include "runtime/api/gate.hpp"
#include "runtime/script/runtime.hpp"
#include "runtime/sim/callback_status.hpp"

namespace polymote::api {

/// Messages go to the gate, which outlives the runtime. Throws std::invalid_argument.
RuntimeOptions runtime_options(const HostOptions& options, Gate& gate);

Tier tier_of(TierChoice choice);

}  // namespace polymote::api
