#include "tools/preview/read_back.hpp"

#include <algorithm>

namespace polymote::render {

Image read_back(const gl::Target& developed, Backdrop backdrop) {
  const Size size = developed.size();
  std::vector<uint8_t> rgba(size.area() * 4);
  developed.bind();
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
  gl::check("reading the picture");

  const bool opaque = backdrop == Backdrop::stage;
  Image image{size, std::vector<uint8_t>(size.area() * Image::channels),
              std::vector<uint8_t>(opaque ? 0 : size.area())};
  const auto width = static_cast<size_t>(size.width);
  for (size_t top = 0; top < size.area(); top += width) {
    const uint8_t* from = &rgba[(size.area() - width - top) * 4];  // OpenGL's rows go upwards.
    for (size_t pixel = top; pixel < top + width; ++pixel, from += 4) {
      std::copy_n(from, Image::channels, &image.pixels[pixel * Image::channels]);
      if (!opaque) image.alpha[pixel] = from[3];
    }
  }
  if (backdrop == Backdrop::straight) bleed(image);
  return image;
}

}  // namespace polymote::render
