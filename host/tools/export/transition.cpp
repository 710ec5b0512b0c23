#include "tools/export/transition.hpp"

#include <algorithm>
#include <cmath>

namespace polymote::exporting {
namespace {

/// Bayer's matrix of 8 by 8, from 0 to 1.
double dither_threshold(unsigned x, unsigned y) {
  unsigned rank = 0;
  for (unsigned bit = 0; bit < 3; ++bit) rank = rank << 2U | ((x ^ y) >> bit & 1U) << 1U | (y >> bit & 1U);
  return (rank + 0.5) / 64;
}

}  // namespace

void cross_fade(render::Image& picture, const render::Image& other, double share, render::Backdrop backdrop) {
  constexpr size_t channels = render::Image::channels;
  const auto to_byte = [](double value) { return static_cast<uint8_t>(std::lround(value)); };
  for (size_t pixel = 0; pixel < picture.size.area(); ++pixel) {
    double weight = share;
    if (!picture.alpha.empty()) {
      const double alpha = picture.alpha[pixel] * (1 - share) + other.alpha[pixel] * share;
      if (backdrop == render::Backdrop::straight && alpha > 0) weight *= other.alpha[pixel] / alpha;
      picture.alpha[pixel] = to_byte(alpha);
    }
    for (size_t at = pixel * channels; at < (pixel + 1) * channels; ++at) {
      const double from = picture.pixels[at];
      const double to = other.pixels[at];
      // The squares are nearly linear light, in which a fade does not dim. A transparent picture is blended in sRGB.
      picture.pixels[at] = to_byte(picture.alpha.empty() ? std::sqrt(std::lerp(from * from, to * to, weight))
                                                         : std::lerp(from, to, weight));
    }
  }
}

void dissolve(render::Image& picture, const render::Image& other, double share, int side) {
  constexpr size_t channels = render::Image::channels;
  size_t pixel = 0;
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x, ++pixel) {
      if (dither_threshold(x / side, y / side) >= share) continue;
      std::copy_n(&other.pixels[pixel * channels], channels, &picture.pixels[pixel * channels]);
      if (!picture.alpha.empty()) picture.alpha[pixel] = other.alpha[pixel];
    }
  }
}

}  // namespace polymote::exporting
