#include "gl/texture_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <set>

#include "common/files/file_system.hpp"
#include "common/files/files.hpp"
#include "gl/images/decoders.hpp"

namespace polymote::render {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_file_mib = 256;

[[noreturn]] void refuse(const fs::path& file, const Location& named_at, std::string_view why) {
  throw Error(named_at,
              fmt::format("cannot read the texture '{}': {}; save it as PNG, JPEG, WebP or TGA", file.string(), why));
}

void require_small(const fs::path& file, const Location& named_at, uintmax_t length) {
  if (length > max_file_mib << 20U) refuse(file, named_at, fmt::format("it is over the limit of {} MiB", max_file_mib));
}

/// Replaces each pixel with its texel.
void to_linear(images::Decoded& image, bool premultiplied) {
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

Texels upright(images::Decoded image) {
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

TextureSource identity_of(const FileSystem& files, const TextureSource& source) {
  const auto* file = std::get_if<fs::path>(&source);
  if (file == nullptr || files.has_reader()) return source;
  std::error_code error;
  fs::path real = fs::canonical(*file, error);
  return error ? source : std::move(real);
}

std::string read_image_file(FileSystem& files, const fs::path& file, const Location& named_at) {
  if (files.holds(file)) {
    require_small(file, named_at, files.bytes(file).size());
    return files.bytes(file);
  }
  // What is left is a file that the program's reader lacks, or one on the disk, which may be too large for a cache.
  files.require(file, "texture", named_at);
  std::error_code error;
  const uintmax_t length = fs::file_size(file, error);
  std::ifstream stream(file, std::ios::binary);
  if (error || !stream)
    throw Error(named_at, fmt::format("cannot open the texture '{}'; check its permissions", file.string()));
  require_small(file, named_at, length);
  std::string bytes(length, '\0');
  bytes.resize(static_cast<size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
  return bytes;
}

Texels decode_texels(std::string_view bytes, const fs::path& file, const Location& named_at, bool premultiplied) {
  try {
    images::Decoded image = images::decode(bytes);
    to_linear(image, premultiplied);
    return upright(std::move(image));
  } catch (const images::Damaged& damage) {
    refuse(file, named_at, damage.what());
  } catch (const images::BadSize& bad) {
    throw Error(named_at, fmt::format("the texture '{}' is {}x{}; make it from 1 to {} pixels a side", file.string(),
                                      bad.size.width, bad.size.height, images::max_side));
  }
}

Texels read_texels(const fs::path& file, const Location& named_at, bool premultiplied) {
  FileSystem files;
  return decode_texels(read_image_file(files, file, named_at), file, named_at, premultiplied);
}

void check_textures(const EffectDescription& effect) {
  std::set<TextureSource> seen;
  const auto check = [&](const TextureSource& source, const Location& named_at) {
    const auto* file = std::get_if<fs::path>(&source);
    if (file != nullptr && seen.insert(identity_of(FileSystem(), source)).second) read_texels(*file, named_at);
  };
  for (const EmitterDescription& emitter : effect.emitters) {
    check(emitter.look.texture, emitter.look.texture_where);
    if (const auto& trail = emitter.look.trail) check(trail->texture, trail->texture_where);
  }
}

}  // namespace polymote::render
