// Which picture a `texture` key names.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <variant>

namespace polymote {

class FileSystem;
struct KeyInfo;
struct Setting;

enum class BuiltInTexture : uint8_t { dot, spark, smoke, flake, petal, ring };
inline constexpr std::array<std::string_view, 6> built_in_texture_names{"dot",   "spark", "smoke",
                                                                        "flake", "petal", "ring"};

inline constexpr const char* image_extensions = ".png .jpg .jpeg .webp .tga";

using TextureSource = std::variant<BuiltInTexture, std::filesystem::path>;

/// A bare word names a built-in texture, so that a new one can never hide a user's file. Throws Error.
TextureSource read_texture(FileSystem& files, const Setting& setting);
/// Describes such a key to an editor.
KeyInfo texture_key();

}  // namespace polymote
