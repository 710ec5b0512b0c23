// Reading text as people save it, and writing a file whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace polymote {

/// An ordinary file of up to 16 MiB. Throws Error.
std::string read_bytes(const std::filesystem::path& path);

/// A script or effect file as UTF-8 with "\n" line ends, no BOM, and a shebang line blanked. Throws Error.
std::string read_text(const std::filesystem::path& path);

/// The path itself if it exists. Failing that, the file that it names on Windows, where a backslash parts folders and
/// an extension may be in either case; and failing that, the path itself.
std::filesystem::path as_saved(const std::filesystem::path& path);

/// Throws an Error at `named_at` unless the file exists. `role` is what it is to the user, such as "script".
void require_file(const std::filesystem::path& path, std::string_view role, const Location& named_at);

/// Throws the Error that `write_file` would, as far as that can be known without writing.
void require_writable(const std::filesystem::path& path);

/// Replaces the file in one step. If it throws Error, the old file is untouched and nothing is left beside it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace polymote
