// TGA. stb's decoder ignores the direction of the rows and the alpha bit of 16-bit pixels, and reads past a file's end.
#include <algorithm>
#include <iterator>

#include "runtime/asset/images/decoders.hpp"

namespace polymote::images {
namespace {

using Pixel = std::array<uint16_t, 4>;

constexpr uint16_t opaque = UINT16_MAX;

enum Kind : uint8_t { indexed = 1, true_color = 2, grey = 3, with_runs = 8 };

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(size_t count) {
    if (count > rest_.size()) throw Damaged(cut_short);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  /// Little-endian, in as many whole bytes as it needs.
  uint32_t number(unsigned bits) {
    uint32_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 8) value |= uint32_t{*data_of(take(1))} << shift;
    return value;
  }

 private:
  std::string_view rest_;
};

/// The members are read in their order.
struct Header {
  explicit Header(Reader& file)
      : id_length(file.number(8)),
        has_palette(file.number(8) != 0),
        type(file.number(8)),
        first_index(file.number(16)),
        palette_length(file.number(16)),
        palette_bits(file.number(8)),
        place_on_screen(file.number(32)),
        size{static_cast<int>(file.number(16)), static_cast<int>(file.number(16))},
        pixel_bits(file.number(8)),
        descriptor(file.number(8)) {}

  uint32_t kind() const { return type & ~uint32_t{with_runs}; }
  uint32_t color_bits() const { return kind() == indexed ? palette_bits : pixel_bits; }
  uint32_t alpha_bits() const { return descriptor & 15U; }
  int orientation() const { return std::array{4, 3, 1, 2}.at(descriptor >> 4U & 3U); }

  bool is_known() const {
    const uint32_t bits = color_bits();
    const bool is_color = bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
    if (kind() == indexed) return has_palette && is_color && (pixel_bits == 8 || pixel_bits == 16);
    return is_color && (kind() == true_color || kind() == grey);
  }

  uint32_t id_length;
  bool has_palette;
  uint32_t type;
  uint32_t first_index;
  uint32_t palette_length;
  uint32_t palette_bits;
  uint32_t place_on_screen;
  Size size;
  uint32_t pixel_bits;
  uint32_t descriptor;
};

Pixel read_color(Reader& file, const Header& header) {
  const uint32_t bits = header.color_bits();
  const uint32_t value = file.number(bits);
  const auto field = [&](unsigned shift, uint32_t most) {
    return static_cast<uint16_t>((value >> shift & most) * 255 / most * 257);
  };
  if (bits >= 24) return {field(16, 255), field(8, 255), field(0, 255), bits == 32 ? field(24, 255) : opaque};
  if (bits == 8 || header.kind() == grey) {
    return {field(0, 255), field(0, 255), field(0, 255), bits == 16 ? field(8, 255) : opaque};
  }
  return {field(10, 31), field(5, 31), field(0, 31), bits == 16 && header.alpha_bits() > 0 ? field(15, 1) : opaque};
}

std::vector<Pixel> read_palette(Reader& file, const Header& header) {
  std::vector<Pixel> palette(header.kind() == indexed ? header.palette_length : 0);
  for (Pixel& color : palette) color = read_color(file, header);
  if (header.kind() != indexed && header.has_palette) {
    file.take(size_t{header.palette_length} * ((header.palette_bits + 7) / 8));
  }
  return palette;
}

std::vector<Pixel> read_pixels(Reader& file, const Header& header) {
  const std::vector<Pixel> palette = read_palette(file, header);
  const auto read_pixel = [&] {
    if (header.kind() != indexed) return read_color(file, header);
    const uint32_t entry = file.number(header.pixel_bits) - header.first_index;
    if (entry >= palette.size()) throw Damaged("a pixel's colour is not in its palette");
    return palette[entry];
  };
  std::vector<Pixel> pixels;
  pixels.reserve(header.size.area());
  while (pixels.size() < header.size.area()) {
    const uint32_t packet = (header.type & with_runs) != 0 ? file.number(8) : 0;
    const size_t count = std::min<size_t>(packet % 128 + 1, header.size.area() - pixels.size());
    if (packet >= 128) {
      pixels.insert(pixels.end(), count, read_pixel());
    } else {
      std::generate_n(std::back_inserter(pixels), count, read_pixel);
    }
  }
  return pixels;
}

}  // namespace

Decoded decode_tga(std::string_view bytes) {
  Reader file(bytes);
  const Header header(file);
  if (!header.is_known()) throw Damaged(not_an_image);
  require_size(header.size);
  file.take(header.id_length);
  Decoded image{header.size, read_pixels(file, header), header.orientation()};
  // Many programs write a byte of alpha and declare no alpha bits. It is padding only if it is zero throughout.
  if (header.alpha_bits() == 0 && std::ranges::all_of(image.pixels, [](const Pixel& pixel) { return pixel[3] == 0; })) {
    for (Pixel& pixel : image.pixels) pixel[3] = opaque;
  }
  return image;
}

}  // namespace polymote::images
