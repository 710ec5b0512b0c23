#include "render/texture_files.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <fstream>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <memory>
#include <set>

#include "base/file_cache.hpp"
#include "base/files.hpp"
#include "render/image_damage.hpp"

namespace polymote::render {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_file_mib = 256;

[[noreturn]] void refuse(const fs::path& file, const Location& named_at, std::string_view why) {
  throw Error(named_at,
              fmt::format("cannot read the texture '{}': {}; save it as PNG, JPEG or TGA", file.string(), why));
}

void require_small(const fs::path& file, const Location& named_at, uintmax_t length) {
  if (length > max_file_mib << 20U) refuse(file, named_at, fmt::format("it is over the limit of {} MiB", max_file_mib));
}

using Pixels = std::unique_ptr<stbi_uc, void (*)(void*)>;

const stbi_uc* data_of(std::string_view bytes) { return reinterpret_cast<const stbi_uc*>(bytes.data()); }

Pixels decode(std::string_view bytes, Size& size) {
  int channels = 0;
  return {stbi_load_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &size.width, &size.height, &channels,
                                STBI_rgb_alpha),
          stbi_image_free};
}

/// Many games tell stb to flip the images that they load. The setting is the whole process's, and cannot be read.
bool decodes_upside_down() {
  Size size;
  const Pixels pixels = decode("P5 1 2 255 TB", size);
  return pixels && *pixels == 'B';
}

/// From the header alone, so that a small file that claims a vast image costs nothing.
Size read_size(std::string_view bytes, const fs::path& file, const Location& named_at) {
  Size size;
  if (stbi_info_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &size.width, &size.height, nullptr) == 0) {
    refuse(file, named_at, "it does not start like an image that can be decoded");
  }
  size.height = std::abs(size.height);  // A bitmap stored from the top down has a negative one.
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_texture_side) {
    throw Error(named_at, fmt::format("the texture '{}' is {}x{}; make it from 1 to {} pixels a side", file.string(),
                                      size.width, size.height, max_texture_side));
  }
  return size;
}

Texels to_linear(const stbi_uc* srgb, Size size, bool premultiplied) {
  std::array<float, 256> linear{};
  for (size_t level = 0; level < linear.size(); ++level) {
    linear.at(level) = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(level) / 255)).x;
  }
  Texels texels{size, {}};
  texels.values.reserve(size.area());
  for (size_t index = 0; index < size.area(); ++index) {
    const stbi_uc* texel = srgb + index * STBI_rgb_alpha;
    const float alpha = static_cast<float>(texel[3]) / 255;
    const float weight = premultiplied ? 1 : alpha;
    texels.add(linear.at(texel[0]) * weight, linear.at(texel[1]) * weight, linear.at(texel[2]) * weight, alpha);
  }
  return texels;
}

}  // namespace

TextureSource identity_of(const TextureSource& source) {
  const auto* file = std::get_if<fs::path>(&source);
  if (file == nullptr || (FileCache::in_use() != nullptr && FileCache::in_use()->has_reader())) return source;
  std::error_code error;
  fs::path real = fs::canonical(*file, error);
  return error ? source : std::move(real);
}

std::string read_image_file(const fs::path& file, const Location& named_at) {
  FileCache* const cache = FileCache::in_use();
  if (cache != nullptr && cache->holds(file)) {
    require_small(file, named_at, cache->bytes(file).size());
    return cache->bytes(file);
  }
  // What is left is a file that the program's reader lacks, or one on the disk, which may be too large for a cache.
  require_file(file, "texture", named_at);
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
  if (bytes.empty()) refuse(file, named_at, "it is empty");
  Size size = read_size(bytes, file, named_at);
  if (const std::string_view damage = find_damage(bytes, size); !damage.empty()) refuse(file, named_at, damage);
  const Pixels srgb = decode(bytes, size);
  if (!srgb) refuse(file, named_at, "it is damaged");

  Texels texels = to_linear(srgb.get(), size, premultiplied);
  if (decodes_upside_down()) {
    const auto row = [&](ptrdiff_t index) { return texels.values.begin() + index * size.width; };
    for (int top = 0; top < size.height / 2; ++top)
      std::swap_ranges(row(top), row(top + 1), row(size.height - 1 - top));
  }
  return texels;
}

Texels read_texels(const fs::path& file, const Location& named_at, bool premultiplied) {
  return decode_texels(read_image_file(file, named_at), file, named_at, premultiplied);
}

void check_textures(const EffectDescription& effect) {
  std::set<TextureSource> seen;
  const auto check = [&](const TextureSource& source, const Location& named_at) {
    const auto* file = std::get_if<fs::path>(&source);
    if (file != nullptr && seen.insert(identity_of(source)).second) read_texels(*file, named_at);
  };
  for (const EmitterDescription& emitter : effect.emitters) {
    check(emitter.look.texture, emitter.look.texture_where);
    if (const auto& trail = emitter.look.trail) check(trail->texture, trail->texture_where);
  }
}

}  // namespace polymote::render
