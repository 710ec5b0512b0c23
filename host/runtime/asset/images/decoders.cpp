#include "runtime/asset/images/decoders.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>
#include <string>

namespace polymote::images {

Decoded decode(std::string_view bytes) {
  if (bytes.empty()) throw Damaged("it is empty");
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
  if (bytes.starts_with("RIFF")) return decode_webp(bytes);
  // TGA has no signature, but its second byte is 0 or 1, and no other format's is.
  if (bytes.size() > 1 && data_of(bytes)[1] <= 1) return decode_tga(bytes);
  return decode_with_stb(bytes);
}

void require_size(Size size) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side) throw BadSize{size};
}

Decoded widen(Size size, const uint8_t* rgba) {
  Decoded image{size};
  image.pixels.resize(size.area());
  for (auto& pixel : image.pixels) {
    for (uint16_t& channel : pixel) channel = static_cast<uint16_t>(*rgba++ * 257);
  }
  return image;
}

int exif_orientation(std::string_view block) {
  const std::string whole = std::string(block.starts_with(exif_prefix) ? "" : exif_prefix).append(block);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(data_of(whole), static_cast<unsigned>(whole.size())), exif_data_unref);
  const ExifEntry* const entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

}  // namespace polymote::images
