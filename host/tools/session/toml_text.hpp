// Edits the bytes of a TOML file, and leaves every other byte as it is.
#pragma once

#include <string>

#include "common/toml/setting.hpp"

namespace polymote {

/// What the bytes of a file hold. Throws Error.
Setting parse_bytes(const std::filesystem::path& file, std::string_view bytes);

/// The bytes with the fewest changes that make them hold `wanted`. Comments, layout, line ends and the spelling of
/// unchanged values stay. They must not be UTF-16. Throws Error if the result would not read back as `wanted`.
std::string rewritten(const std::filesystem::path& file, std::string bytes, const Setting& wanted);

}  // namespace polymote
