// Reads effect files and bare scripts into checked descriptions.
#pragma once

#include <filesystem>
#include <string>

#include "common/files/file_system.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

/// Reads a `.toml` effect file. Any other file is a bare script: one emitter, named after it, with a rate of 100.
/// Throws Error. `keys` receives the keys that were asked of an effect file, as `keys_as_text` gives them, even then.
EffectDescription read_description(FileSystem& files, const std::filesystem::path& file, std::string* keys = nullptr);
/// Throws Error if a script does not exist.
void require_scripts(FileSystem& files, const EffectDescription& effect);

}  // namespace polymote
