// JPEG, and the other formats that stb reads.

// The copy is private, since a game may have told its own stb to flip every image.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_PNG
#define STBI_NO_TGA
#include <stb_image.h>

#include <cstdlib>
#include <memory>
#include <sstream>
#include <string>

#include "runtime/asset/images/decoders.hpp"

namespace polymote::images {
namespace {

/// stb takes the bytes past a file's end to be zeros. The stream goes bad if it asks for one.
constexpr stbi_io_callbacks from_stream{
    [](void* user, char* data, int size) {
      auto& file = *static_cast<std::istringstream*>(user);
      const auto count = static_cast<int>(file.readsome(data, size));
      if (count == 0 && size > 0) file.setstate(std::ios::badbit);
      return count;
    },
    [](void* user, int count) { static_cast<std::istringstream*>(user)->ignore(count); },
    [](void* user) -> int { return static_cast<std::istringstream*>(user)->rdbuf()->in_avail() <= 0; }};

/// libexif's own search gives up at a segment that it does not know.
int jpeg_orientation(std::string_view bytes) {
  constexpr uint8_t start_of_scan = 0xDA;
  constexpr uint8_t application_1 = 0xE1;
  for (size_t at = 2; (at = bytes.find('\xFF', at)) < bytes.size() - 4;) {
    const uint8_t* const head = data_of(bytes) + at;
    if (head[1] == start_of_scan) break;
    const size_t length = size_t{256} * head[2] + head[3];
    const std::string_view content = bytes.substr(at + 4, length - 2);
    if (head[1] == application_1 && content.starts_with(exif_prefix)) return exif_orientation(content);
    at += head[1] == 0xFF ? 1 : 2 + length;
  }
  return 1;
}

}  // namespace

Decoded decode_with_stb(std::string_view bytes) {
  Size size;
  if (stbi_info_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &size.width, &size.height, nullptr) == 0) {
    throw Damaged(not_an_image);
  }
  require_size({size.width, std::abs(size.height)});  // A bitmap stored from the top down has a negative height.
  std::istringstream file{std::string(bytes)};
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
      stbi_load_from_callbacks(&from_stream, &file, &size.width, &size.height, nullptr, 4), stbi_image_free);
  if (file.bad() || !rgba) throw Damaged(file.bad() ? cut_short : "it is damaged");
  Decoded image = widen(size, rgba.get());
  if (bytes.starts_with("\xFF\xD8")) image.orientation = jpeg_orientation(bytes);
  return image;
}

}  // namespace polymote::images
