// Reads textures from image files. None of this needs OpenGL.
#pragma once

#include "common/files/file_system.hpp"
#include "gl/texels.hpp"
#include "runtime/asset/description.hpp"

namespace polymote::render {

/// The same for all names of one file, whether they go through "..", a link or another working folder.
TextureSource identity_of(const FileSystem& files, const TextureSource& source);

/// Throws Error at `named_at` if the file is missing or too large.
std::string read_image_file(FileSystem& files, const std::filesystem::path& file, const Location& named_at);

/// `premultiplied` says that the file's colours are so already.
/// Throws Error at `named_at` if the image is too large, cut short or damaged.
Texels decode_texels(std::string_view bytes, const std::filesystem::path& file, const Location& named_at,
                     bool premultiplied);

/// Both of those.
Texels read_texels(const std::filesystem::path& file, const Location& named_at, bool premultiplied = false);

/// Reads each image file that the effect names, for the errors that drawing it would give.
void check_textures(const EffectDescription& effect);

}  // namespace polymote::render
