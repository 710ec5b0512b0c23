// Reads textures from image files.
#pragma once

#include "common/files/file_system.hpp"
#include "runtime/asset/images/texels.hpp"

namespace polymote::images {

/// Throws Error at `named_at` if the file is missing or too large.
const std::string& read_image_file(FileSystem& files, const std::filesystem::path& file, const Location& named_at);

/// `premultiplied` says that the file's colours are so already.
/// Throws Error at `named_at` if the image is too large, cut short or damaged.
Texels decode_texels(std::string_view bytes, const std::filesystem::path& file, const Location& named_at,
                     bool premultiplied);

}  // namespace polymote::images
