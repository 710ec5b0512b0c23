// What the fuzz targets share. Each defines `fuzz`, and an exception that leaves it is a failure.
#pragma once

#include <filesystem>
#include <string_view>

namespace polymote::test {

/// Says whether the reader accepted the input.
bool fuzz(std::string_view input);

/// Aborts unless the claim holds.
void insist(bool holds, std::string_view claim);

/// Writes a file in a folder that is removed when the program ends.
std::filesystem::path scratch_file(std::string_view name, std::string_view bytes);

/// By the C library's decoder, which shares no code with the host's.
bool is_utf8(std::string_view text);

}  // namespace polymote::test
