#include "render/image.hpp"

#include <stb_image_write.h>

#include <new>

namespace polymote::render {

std::string encode_png(const Image& image) {
  std::string png;
  const auto append = [](void* bytes, void* data, int size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), static_cast<size_t>(size));
  };
  if (stbi_write_png_to_func(append, &png, image.size.width, image.size.height, Image::channels, image.pixels.data(),
                             image.size.width * Image::channels) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

}  // namespace polymote::render
