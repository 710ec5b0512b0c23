// JPEG, and the other formats that stb reads.
#include <stb_image.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "runtime/asset/images/decoders.hpp"

namespace polymote::images {
namespace {

using Pixels = std::unique_ptr<stbi_uc, void (*)(void*)>;

Pixels load(std::string_view bytes, Size& size) {
  int channels = 0;
  return {stbi_load_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &size.width, &size.height, &channels,
                                STBI_rgb_alpha),
          stbi_image_free};
}

/// Many games tell stb to flip the images that they load. The setting is the whole process's, and cannot be read.
bool loads_upside_down() {
  Size size;
  const Pixels pixels = load("P5 1 2 255 TB", size);
  return pixels && *pixels == 'B';
}

/// Returns the EXIF block, if there is one. Throws Damaged if the file is cut short, which stb would not notice.
std::string_view read_segments(std::string_view bytes) {
  constexpr size_t start_of_scan = 0xDA;
  constexpr size_t application_1 = 0xE1;
  const auto byte = [&](size_t index) -> size_t { return index < bytes.size() ? data_of(bytes)[index] : 0; };
  std::string_view exif;
  size_t at = 2;
  while ((at = bytes.find('\xFF', at)) != std::string_view::npos && byte(at + 1) != start_of_scan) {
    const size_t length = 256 * byte(at + 2) + byte(at + 3);
    const std::string_view content = bytes.substr(std::min(at + 4, bytes.size()), length - 2);
    if (byte(at + 1) == application_1 && exif.empty() && content.starts_with(exif_prefix)) exif = content;
    at += byte(at + 1) == 0xFF ? 1 : 2 + length;
  }
  // The end marker must follow the first scan. A thumbnail before that has one of its own.
  if (bytes.find("\xFF\xD9", at) == std::string_view::npos) throw Damaged(cut_short);
  return exif;
}

}  // namespace

Decoded decode_with_stb(std::string_view bytes) {
  Size size;
  if (stbi_info_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &size.width, &size.height, nullptr) == 0) {
    throw Damaged(not_an_image);
  }
  require_size({size.width, std::abs(size.height)});  // A bitmap stored from the top down has a negative height.
  const std::string_view exif = bytes.starts_with("\xFF\xD8") ? read_segments(bytes) : "";
  const Pixels rgba = load(bytes, size);
  if (!rgba) throw Damaged("it is damaged");

  Decoded image = widen(size, rgba.get());
  if (!exif.empty()) image.orientation = exif_orientation(exif);
  if (loads_upside_down()) {
    const auto row = [&](ptrdiff_t index) { return image.pixels.begin() + index * size.width; };
    for (int top = 0; top < size.height / 2; ++top)
      std::swap_ranges(row(top), row(top + 1), row(size.height - 1 - top));
  }
  return image;
}

}  // namespace polymote::images
