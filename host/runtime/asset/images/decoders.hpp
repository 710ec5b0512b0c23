// The decoders of image files. Each refuses a file from its header if it is too large, and any file that is cut short.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "common/camera/size.hpp"

namespace polymote::images {

/// An image as its file stores it, with what the file says about showing it.
struct Decoded {
  Size size;
  std::vector<std::array<uint16_t, 4>> pixels;  // red, green, blue and alpha, from 0 to 65535
  int orientation = 1;                          // EXIF's, from 1 to 8
  std::optional<double> gamma;                  // the colours are light to this power; without it, they are sRGB
};

/// What is wrong with a file, as "it is cut short".
struct Damaged : std::runtime_error {
  using runtime_error::runtime_error;
};

inline constexpr const char* cut_short = "it is cut short";
inline constexpr const char* not_an_image = "it does not start like an image that can be decoded";

/// A side is 0, or over `max_side`.
struct BadSize {
  Size size;
};

inline constexpr int max_side = 4096;

/// The contents decide the format. Throws Damaged or BadSize.
Decoded decode(std::string_view bytes);

Decoded decode_png(std::string_view bytes);
Decoded decode_tga(std::string_view bytes);
Decoded decode_webp(std::string_view bytes);
/// JPEG, and whatever else stb reads.
Decoded decode_with_stb(std::string_view bytes);

// For the decoders.

/// Throws BadSize.
void require_size(Size size);
/// From four bytes a pixel.
Decoded widen(Size size, const uint8_t* rgba);
/// The block may start with "Exif", or with its TIFF header. One that is damaged gives 1, which is upright.
int exif_orientation(std::string_view block);

inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

inline const uint8_t* data_of(std::string_view bytes) { return reinterpret_cast<const uint8_t*>(bytes.data()); }

}  // namespace polymote::images
