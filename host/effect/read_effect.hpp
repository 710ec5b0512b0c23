// Effect files and bare scripts to checked descriptions.
#pragma once

#include <filesystem>

#include "effect/description.hpp"

namespace polymote {

/// Reads a `.toml` effect file. Any other file is a bare script: one emitter, named after it, with a rate of 100.
/// Throws Error.
EffectDescription read_effect(const std::filesystem::path& file);

/// The two halves of `read_effect`, for a caller that changes scripts in between.
EffectDescription read_description(const std::filesystem::path& file);
void require_scripts(const EffectDescription& effect);

}  // namespace polymote
