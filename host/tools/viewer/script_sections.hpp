// The panel's sections for emitters and behaviours: their counts, languages, tiers and times.
#pragma once

#include "tools/viewer/meter.hpp"

namespace polymote::viewer {

/// "12,345".
std::string grouped(uint64_t count);

/// "0.25 ms", or "12 µs".
std::string duration_text(float milliseconds);

/// Its params, and then each emitter. `paused` says that stale tiers will stay so for a while.
void show_effect(live::Session& session, const EffectDescription& effect, const Meter& meter, bool paused);

void show_behaviours(live::Session& session);

}  // namespace polymote::viewer
