// Reads textures from image files.
#pragma once

#include <optional>

#include "common/files/file_system.hpp"
#include "runtime/asset/images/texels.hpp"

namespace polymote::images {

/// Throws Error at `named_at` if the file is missing or too large.
const std::string& read_image_file(FileSystem& files, const std::filesystem::path& file, const Location& named_at);

/// `name` is such as "the texture 'a.png'". With a
/// `cutoff`, alpha is 1 from there on, and 0 below. Throws Error at `named_at` if the image is too large, cut short or
/// damaged.
Texels decode_texels(std::string_view bytes, std::string_view name, const Location& named_at, TexelForm form = {},
                     std::optional<float> cutoff = {});

}  // namespace polymote::images
