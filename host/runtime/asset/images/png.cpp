// PNG, through libspng.
#include <fmt/core.h>
#include <spng.h>

#include <cmath>
#include <memory>
#include <new>
#include <span>

#include "runtime/asset/images/decoders.hpp"

namespace polymote::images {
namespace {

/// For text and colour profiles, which are compressed and may unpack to any size.
constexpr size_t max_metadata_bytes = size_t{256} << 20U;

void require(int status) {
  if (status == SPNG_OK) return;
  if (status == SPNG_IO_EOF) throw Damaged(cut_short);
  if (status == SPNG_ECHUNK_CRC) throw Damaged("a checksum in it is wrong");
  throw Damaged(fmt::format("it is damaged ({})", spng_strerror(status)));
}

std::optional<double> gamma_of(spng_ctx* png) {
  uint8_t intent = 0;
  spng_iccp profile{};
  if (spng_get_srgb(png, &intent) == SPNG_OK || spng_get_iccp(png, &profile) == SPNG_OK) return std::nullopt;
  double gamma = 0;
  if (spng_get_gama(png, &gamma) != SPNG_OK) return std::nullopt;
  // Many programs write 1/2.2 or 0.45 to mean sRGB.
  return std::abs(gamma - 1 / 2.2) < 0.01 ? std::nullopt : std::optional(gamma);
}

}  // namespace

Decoded decode_png(std::string_view bytes) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> png(spng_ctx_new(0), spng_ctx_free);
  if (!png) throw std::bad_alloc();
  require(spng_set_chunk_limits(png.get(), max_metadata_bytes, max_metadata_bytes));
  require(spng_set_png_buffer(png.get(), bytes.data(), bytes.size()));
  spng_ihdr header{};
  require(spng_get_ihdr(png.get(), &header));
  Decoded image{{static_cast<int>(header.width), static_cast<int>(header.height)}};
  require_size(image.size);

  image.pixels.resize(image.size.area());
  require(spng_decode_image(png.get(), image.pixels.data(), std::span(image.pixels).size_bytes(), SPNG_FMT_RGBA16,
                            SPNG_DECODE_TRNS));
  require(spng_decode_chunks(png.get()));  // those after the pixels
  // libspng passes over a file that ends inside its last checksum.
  if (bytes.rfind("IEND") + 8 > bytes.size()) throw Damaged(cut_short);
  image.gamma = gamma_of(png.get());
  if (spng_exif exif{}; spng_get_exif(png.get(), &exif) == SPNG_OK) {
    image.orientation = exif_orientation({exif.data, exif.length});
  }
  return image;
}

}  // namespace polymote::images
