// Where the program's plugins and bundled effects are: beside its own file, never in the current directory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace polymote::cli {

/// `first`, then the folders in POLYMOTE_PLUGIN_PATH, then the program's own.
std::vector<std::filesystem::path> plugin_folders(std::vector<std::filesystem::path> first);

/// In alphabetical order.
std::vector<std::string> bundled_effects();

/// The file that an EFFECT argument means: a file of that name, or else a bundled effect. Throws Error.
std::filesystem::path find_effect(const std::string& argument);

}  // namespace polymote::cli
