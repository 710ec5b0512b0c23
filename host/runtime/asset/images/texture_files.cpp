#include "runtime/asset/images/texture_files.hpp"

#include "common/files/file_system.hpp"
#include "runtime/asset/images/upright.hpp"

namespace polymote::images {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_file_mib = 256;

/// Replaces each pixel with its texel.
void to_linear(Decoded& image, bool premultiplied, std::optional<float> cutoff) {
  LinearLight light(image);
  for (auto& pixel : image.pixels) {
    float alpha = static_cast<float>(pixel[3]) / UINT16_MAX;
    if (cutoff) alpha = alpha < *cutoff ? 0 : 1;
    const float weight = premultiplied ? 1 : alpha;
    pixel = Texels::value_of(light(pixel[0]) * weight, light(pixel[1]) * weight, light(pixel[2]) * weight, alpha);
  }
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

Texels decode_texels(std::string_view bytes, std::string_view name, const Location& named_at, bool premultiplied,
                     std::optional<float> cutoff) {
  Decoded image = decode_upright(bytes, name, named_at);
  to_linear(image, premultiplied, cutoff);
  return {image.size, std::move(image.pixels)};
}

}  // namespace polymote::images
