// A finished picture, and its PNG encoding.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace polymote::render {

/// The longest side of a picture, in pixels.
inline constexpr int max_image_side = 8192;

struct Size {
  int width = 0;
  int height = 0;

  size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  bool operator==(const Size&) const = default;
};

struct Image {
  static constexpr int channels = 3;

  Size size;
  std::vector<uint8_t> pixels;  // sRGB red, green and blue, from the top row down
};

/// The same picture always gives the same bytes.
std::string encode_png(const Image& image);

}  // namespace polymote::render
