// Checks and loads shared libraries.
#pragma once

#include <filesystem>
#include <string_view>

namespace polymote {

extern const std::string_view shared_library_suffix;

/// Throws Error unless these bytes of `file` are a complete library for this processor. The system's loader does not
/// check that, and a half-copied library would crash the process.
void check_shared_library(const std::filesystem::path& file, std::string_view bytes);

/// Checks the library, loads it for good, and returns the address of a symbol, or null if it has none. Throws Error.
void* load_symbol(const std::filesystem::path& library, const char* name);

/// The folder of the library or program that holds this code. Empty if it is unknown.
std::filesystem::path own_library_folder();

}  // namespace polymote
