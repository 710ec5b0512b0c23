// A finished picture, and its PNG encoding.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/camera/size.hpp"

namespace polymote::render {

/// The longest side of a picture, in pixels.
inline constexpr int max_image_side = 8192;

using polymote::Size;

struct Image {
  static constexpr int channels = 3;

  Size size;
  std::vector<uint8_t> pixels;  // sRGB red, green and blue, from the top row down
  std::vector<uint8_t> alpha;   // one for each pixel, or empty if the picture is opaque
};

/// Red, green, blue and alpha, pixel by pixel. The image must have an alpha.
std::vector<uint8_t> interleaved(const Image& image);

/// Gives the invisible pixels near visible ones their colour, so that filtering straight alpha makes no dark fringe.
void bleed(Image& image);

/// The same picture always gives the same bytes.
std::string encode_png(const Image& image);

}  // namespace polymote::render
