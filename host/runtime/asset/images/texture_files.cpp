#include "runtime/asset/images/texture_files.hpp"

#include "common/files/file_system.hpp"
#include "runtime/asset/images/normal_map.hpp"
#include "runtime/asset/images/upright.hpp"

namespace polymote::images {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t max_file_mib = 256;

/// Replaces each pixel with its texel.
void convert(Decoded& image, TexelForm form, std::optional<float> cutoff) {
  LinearLight light(image);
  const auto value = [&](uint16_t level) {
    return form.values == TexelForm::Values::light ? light(level) : static_cast<float>(level) / UINT16_MAX;
  };
  for (auto& pixel : image.pixels) {
    float alpha = static_cast<float>(pixel[3]) / UINT16_MAX;
    if (cutoff) alpha = alpha < *cutoff ? 0 : 1;
    const float weight = form.times_alpha ? alpha : 1;
    pixel = Texels::value_of(value(pixel[0]) * weight, value(pixel[1]) * weight, value(pixel[2]) * weight, alpha);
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

Texels decode_texels(std::string_view bytes, std::string_view name, const Location& named_at, TexelForm form,
                     std::optional<float> cutoff) {
  Decoded image = decode_upright(bytes, name, named_at);
  convert(image, form, cutoff);
  Texels texels{image.size, std::move(image.pixels)};
  if (form.values == TexelForm::Values::normals) make_normal_map(texels);
  return texels;
}

}  // namespace polymote::images
