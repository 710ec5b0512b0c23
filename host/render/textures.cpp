#include "render/textures.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_precision.hpp>
#include <memory>
#include <vector>

namespace polymote::render {
namespace {

constexpr int max_texture_side = 4096;
constexpr int built_in_side = 128;
constexpr int built_in_last_level = 3;

/// Sixteen bits a channel, since eight would band in linear light.
struct Texels {
  Size size;
  std::vector<glm::u16vec4> values;

  void add(const glm::vec3& linear, float alpha) {
    values.emplace_back(glm::round(glm::vec4(linear * alpha, alpha) * 65535.0F));
  }
};

/// Coverage at a point of the square from -1 to 1. It falls to 0 before the edge.
float coverage(BuiltInTexture shape, glm::vec2 at) {
  const float inside = std::max(0.0F, 1 - glm::dot(at, at));
  const float soft_dot = inside * inside * inside;
  if (shape == BuiltInTexture::dot) return soft_dot;

  const glm::vec2 rays = glm::exp(-28.0F * glm::abs(at));
  const float core = std::exp(-24 * glm::dot(at, at));
  return std::min(1.0F, soft_dot * (rays.x + rays.y + 0.06F) + inside * core);
}

Texels make(BuiltInTexture shape) {
  Texels texels{{built_in_side, built_in_side}, {}};
  for (int y = 0; y < built_in_side; ++y) {
    for (int x = 0; x < built_in_side; ++x) {
      texels.add(glm::vec3(1), coverage(shape, (glm::vec2(x, y) + 0.5F) * (2.0F / built_in_side) - 1.0F));
    }
  }
  return texels;
}

Texels read(const std::filesystem::path& file, const Location& where) {
  const auto unreadable = [&] {
    return Error(where, fmt::format("cannot read the texture '{}' ({}); save it as PNG, JPEG or TGA", file.string(),
                                    stbi_failure_reason() != nullptr ? stbi_failure_reason() : "it is damaged"));
  };

  // The header comes first, so that a small file that claims a vast image costs nothing.
  Size size;
  if (stbi_info(file.c_str(), &size.width, &size.height, nullptr) == 0) throw unreadable();
  size.height = std::abs(size.height);  // A bitmap stored from the top down has a negative one.
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_texture_side) {
    throw Error(where, fmt::format("the texture '{}' is {}x{}; make it from 1 to {} pixels a side", file.string(),
                                   size.width, size.height, max_texture_side));
  }
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load(file.c_str(), &size.width, &size.height, &channels, STBI_rgb_alpha), stbi_image_free);
  if (!bytes) throw unreadable();

  std::array<float, 256> linear{};
  for (size_t level = 0; level < linear.size(); ++level) {
    linear.at(level) = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(level) / 255)).x;
  }
  Texels texels{size, {}};
  texels.values.reserve(size.area());
  for (size_t index = 0; index < size.area(); ++index) {
    const stbi_uc* texel = bytes.get() + index * STBI_rgb_alpha;
    texels.add({linear.at(texel[0]), linear.at(texel[1]), linear.at(texel[2])}, static_cast<float>(texel[3]) / 255);
  }
  return texels;
}

gl::Object upload(const Texels& texels) {
  gl::Object texture = gl::make_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, texels.size.width, texels.size.height, 0, GL_RGBA, GL_UNSIGNED_SHORT,
               texels.values.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  gl::check("loading a texture");
  return texture;
}

}  // namespace

const gl::Object& Textures::of(const Look& look) {
  if (const auto found = loaded_.find(look.texture); found != loaded_.end()) return found->second;

  const auto* file = std::get_if<std::filesystem::path>(&look.texture);
  const Texels texels =
      file != nullptr ? read(*file, look.texture_where) : make(std::get<BuiltInTexture>(look.texture));
  gl::Object texture = upload(texels);
  // These are smooth, so they need no coarser levels, which would make a small sprite square.
  if (file == nullptr) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, built_in_last_level);
  return loaded_.emplace(look.texture, std::move(texture)).first->second;
}

}  // namespace polymote::render
