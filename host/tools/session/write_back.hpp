// Writes turned knobs into an effect file, and leaves the rest of its text as it is.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "tools/session/knob.hpp"

namespace polymote::live {

/// The knobs are all of `file`, which held the bytes `loaded` when it was read. Replaces it atomically, and gives its
/// new bytes. Throws Error, and leaves it alone, if it holds anything else now or cannot be written.
std::string write_back(const std::filesystem::path& file, std::string_view loaded,
                       const std::map<Knob, Numbers>& knobs);

}  // namespace polymote::live
