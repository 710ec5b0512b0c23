// The panel's sections for emitters and behaviours: their counts, languages, tiers and times.
#pragma once

#include "tools/viewer/profiler.hpp"

namespace polymote::viewer {

/// "12,345".
std::string grouped(uint64_t count);

/// "0.25 ms", or "12 µs".
std::string duration_text(float milliseconds);

/// Its top-level keys, its params, and then each emitter. `paused` says that stale tiers will stay so for a while.
void show_effect(Session& session, const SceneEffect& effect, Profiler& profiler, bool paused);

void show_behaviours(Session& session);

}  // namespace polymote::viewer
