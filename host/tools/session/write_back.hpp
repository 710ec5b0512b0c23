// Writes properties into an effect file, and leaves the rest of its text as it is.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tools/scene/description.hpp"

namespace polymote {

/// `file` held the bytes `loaded` when it was read. Replaces it atomically, and gives its
/// new bytes. Throws Error, and leaves it alone, if it holds anything else now or cannot be written.
std::string write_back(const std::filesystem::path& file, std::string_view loaded, const PropertyValues& properties);

}  // namespace polymote
