#include "tools/preview/image.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <array>
#include <new>

namespace polymote::render {
namespace {

/// In pixels: enough for a texture's first four mipmaps.
constexpr uint8_t bleed_reach = 16;

template <class Visit>
void for_each_neighbour(Size size, size_t pixel, Visit visit) {
  const auto width = static_cast<size_t>(size.width);
  const size_t x = pixel % width;
  const size_t y = pixel / width;
  for (size_t row = y > 0 ? y - 1 : 0; row < std::min<size_t>(y + 2, size.height); ++row) {
    for (size_t column = x > 0 ? x - 1 : 0; column < std::min(x + 2, width); ++column) visit(row * width + column);
  }
}

}  // namespace

std::vector<uint8_t> interleaved(const Image& image) {
  std::vector<uint8_t> rgba(image.size.area() * 4);
  for (size_t pixel = 0; pixel < image.alpha.size(); ++pixel) {
    std::copy_n(&image.pixels[pixel * Image::channels], Image::channels, &rgba[pixel * 4]);
    rgba[pixel * 4 + 3] = image.alpha[pixel];
  }
  return rgba;
}

/// Works outwards in rings. Each pixel takes the mean of its neighbours in the ring before.
void bleed(Image& image) {
  constexpr uint8_t unreached = UINT8_MAX;
  std::vector<uint8_t> distances(image.alpha.size(), unreached);
  std::vector<size_t> ring;
  for (size_t pixel = 0; pixel < image.alpha.size(); ++pixel) {
    if (image.alpha[pixel] == 0) continue;
    distances[pixel] = 0;
    ring.push_back(pixel);
  }

  for (uint8_t distance = 1; distance <= bleed_reach; ++distance) {
    std::vector<size_t> next;
    for (const size_t pixel : ring) {
      for_each_neighbour(image.size, pixel, [&](size_t other) {
        if (distances[other] != unreached) return;
        distances[other] = distance;
        next.push_back(other);
      });
    }
    for (const size_t pixel : next) {
      std::array<unsigned, Image::channels> sums{};
      unsigned count = 0;
      for_each_neighbour(image.size, pixel, [&](size_t other) {
        if (distances[other] >= distance) return;
        for (size_t channel = 0; channel < sums.size(); ++channel) {
          sums[channel] += image.pixels[other * Image::channels + channel];
        }
        ++count;
      });
      for (size_t channel = 0; channel < sums.size(); ++channel) {
        image.pixels[pixel * Image::channels + channel] = static_cast<uint8_t>((sums[channel] + count / 2) / count);
      }
    }
    ring = std::move(next);
  }
}

std::string encode_png(const Image& image) {
  std::string png;
  const auto append = [](void* bytes, void* data, int size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), static_cast<size_t>(size));
  };
  const auto write = [&](const std::vector<uint8_t>& pixels, int channels) {
    return stbi_write_png_to_func(append, &png, image.size.width, image.size.height, channels, pixels.data(), 0) != 0;
  };
  if (!(image.alpha.empty() ? write(image.pixels, Image::channels) : write(interleaved(image), 4))) {
    throw std::bad_alloc();
  }
  return png;
}

}  // namespace polymote::render
