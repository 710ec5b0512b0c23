#include "render/read_back.hpp"

#include <algorithm>

namespace polymote::render {
namespace {

void flip_rows(Image& image) {
  const ptrdiff_t row = ptrdiff_t{image.size.width} * Image::channels;
  for (auto top = image.pixels.begin(), bottom = image.pixels.end() - row; top < bottom; top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom);
  }
}

}  // namespace

Image read_back(const gl::Target& developed, Backdrop /*backdrop*/) {
  const Size size = developed.size();
  Image image{size, std::vector<uint8_t>(size.area() * Image::channels)};
  developed.bind();
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
  gl::check("reading the picture");
  flip_rows(image);
  return image;
}

}  // namespace polymote::render
