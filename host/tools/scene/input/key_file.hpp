// Key changes as text, one a line: "0.5 up down".
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tools/scene/input/keyboard.hpp"

namespace polymote {

/// In the order of time, and of the file where times are equal. Throws Error.
std::vector<KeyChange> read_key_file(const std::filesystem::path& file);

/// Times have the digits that read back as the same bits.
std::string key_file_text(std::span<const KeyChange> changes);

}  // namespace polymote
