// Plays an effect or a scene in a window, in real time.
#pragma once

#include <cstdint>
#include <string>

#include "scene/scene.hpp"

namespace polymote::viewer {

/// The effect's name, and the language and tier of its scripts: "fountain - lua, jit - Polymote".
std::string title_of(const Scene& scene);

/// Runs until the window is closed, or for at most this many frames. Returns false if an effect failed. Throws Error.
/// The instance should keep its history, or it moves only when it steps.
bool play(Scene& scene, uint64_t frames, const DiagnosticSink& warn);

}  // namespace polymote::viewer
