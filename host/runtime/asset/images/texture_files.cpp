#include "runtime/asset/images/texture_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include "common/files/file_system.hpp"
#include "runtime/asset/images/decoders.hpp"

namespace polymote::images {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_file_mib = 256;

[[noreturn]] void refuse(const fs::path& file, const Location& named_at, std::string_view why) {
  throw Error(named_at,
              fmt::format("cannot read the texture '{}': {}; save it as PNG, JPEG, WebP or TGA", file.string(), why));
}

/// Replaces each pixel with its texel.
void to_linear(Decoded& image, bool premultiplied) {
  std::vector<float> known(size_t{UINT16_MAX} + 1, -1);  // most files use only 256 of the levels
  const auto light = [&](uint16_t level) {
    float& value = known[level];
    if (value >= 0) return value;
    const float stored = static_cast<float>(level) / UINT16_MAX;
    return value = image.gamma ? static_cast<float>(std::pow(stored, 1 / *image.gamma))
                               : glm::convertSRGBToLinear(glm::vec3(stored)).x;
  };
  for (auto& pixel : image.pixels) {
    const float alpha = static_cast<float>(pixel[3]) / UINT16_MAX;
    const float weight = premultiplied ? 1 : alpha;
    pixel = Texels::value_of(light(pixel[0]) * weight, light(pixel[1]) * weight, light(pixel[2]) * weight, alpha);
  }
}

Texels upright(Decoded image) {
  if (image.orientation == 1) return {image.size, std::move(image.pixels)};
  // EXIF's 1 to 4 keep the rows, and 5 to 8 make columns of them. Each four then mirror nothing, x, both, and y.
  const bool transposed = image.orientation > 4;
  const int mirroring = (image.orientation - 1) % 4;
  const Size size = transposed ? Size{image.size.height, image.size.width} : image.size;
  Texels texels{size, {}};
  texels.values.reserve(size.area());
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) {
      const size_t x = mirroring == 1 || mirroring == 2 ? size.width - 1 - column : column;
      const size_t y = mirroring >= 2 ? size.height - 1 - row : row;
      texels.values.push_back(image.pixels[transposed ? x * image.size.width + y : y * image.size.width + x]);
    }
  }
  return texels;
}

}  // namespace

const std::string& read_image_file(FileSystem& files, const fs::path& file, const Location& named_at) {
  files.require(file, "texture", named_at);
  try {
    return files.bytes(file, max_file_mib);
  } catch (const Error& error) {
    throw Error(named_at, error.what());
  }
}

Texels decode_texels(std::string_view bytes, const fs::path& file, const Location& named_at, bool premultiplied) {
  try {
    Decoded image = decode(bytes);
    to_linear(image, premultiplied);
    return upright(std::move(image));
  } catch (const Damaged& damage) {
    refuse(file, named_at, damage.what());
  } catch (const BadSize& bad) {
    throw Error(named_at, fmt::format("the texture '{}' is {}x{}; make it from 1 to {} pixels a side", file.string(),
                                      bad.size.width, bad.size.height, max_side));
  }
}

}  // namespace polymote::images
