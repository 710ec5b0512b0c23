// Reads files from the disk, as people save them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "common/diagnostic.hpp"

namespace polymote {

inline constexpr uintmax_t max_text_mib = 16;

/// Throws Error if a file of `size` bytes is over the limit.
void require_at_most(uintmax_t max_mib, const std::filesystem::path& path, uintmax_t size);

/// An ordinary file. Throws Error.
std::string read_bytes(const std::filesystem::path& path, uintmax_t max_mib = max_text_mib);

/// A script or effect file as UTF-8 with "\n" line ends, no BOM, and a shebang line blanked. Bytes that are not UTF-8
/// become PM_NOT_UTF8, which the file's parser must refuse outside comments. Throws Error.
std::string read_text(const std::filesystem::path& path);
/// The same from the file's bytes.
std::string text_of(const std::filesystem::path& path, std::string_view bytes);

inline bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

/// The path itself if it exists. Failing that, the file that it names on Windows, where a backslash parts folders and
/// an extension may be in either case; and failing that, the path itself.
std::filesystem::path resolve_path(const std::filesystem::path& path);

/// Throws an Error at `named_at` unless the file exists. `role` is what it is to the user, such as "script".
void require_file(const std::filesystem::path& path, std::string_view role, const Location& named_at);

}  // namespace polymote
