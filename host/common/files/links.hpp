// Keeps the files that an untrusted effect reads inside its folder.
#pragma once

#include <filesystem>

#include "common/diagnostic.hpp"

namespace polymote {

/// Where the symbolic links among an effect's files may lead.
enum class Links : uint8_t { anywhere, inside_folder };

inline Links links_for(bool allow_trusted) { return allow_trusted ? Links::anywhere : Links::inside_folder; }

/// Whether the path is the folder or lies below it, by their names alone.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Call it before reading `file`. With `inside_folder`, it throws an Error at `named_at` if the file, or a folder on
/// the way to it, is a link that leads out of the folder of `named_at.file`. A link that the file's name reaches
/// outside that folder, as with "../shared/dot.png", must stay in its own.
void check_links(Links links, const std::filesystem::path& file, const Location& named_at);

/// The first link that `check_links` would refuse, or an empty path.
std::filesystem::path link_out_of(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace polymote
