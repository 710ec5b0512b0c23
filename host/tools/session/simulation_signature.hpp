// Tells a change that only affects how particles are drawn from one that needs them simulated again.
#pragma once

#include <string>

#include "tools/session/document.hpp"

namespace polymote {

/// Text that is the same for two versions of a scene if they differ only in their looks and their view.
std::string simulation_signature(const SceneDescription& scene, const Document& document);

/// Whether the particles could depend on this file, other than through the signature.
bool may_affect_simulation(const std::filesystem::path& file, const SceneDescription& scene, const Document& document);

}  // namespace polymote
