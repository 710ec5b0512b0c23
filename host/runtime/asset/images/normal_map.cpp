#include "runtime/asset/images/normal_map.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

namespace polymote::images {
namespace {

std::array<uint16_t, 4> normal_texel(glm::vec2 normal, float alpha) {
  const glm::vec2 value = (0.5F + 0.5F * glm::clamp(normal, -1.0F, 1.0F)) * alpha;
  return Texels::value_of(value.x, value.y, alpha, alpha);
}

bool is_grey(const Texels& texels) {
  constexpr int tolerance = 8 * 257;  // for lossy formats
  return std::ranges::all_of(texels.values, [](const auto& stored) {
    const auto [least, most] = std::minmax({stored[0], stored[1], stored[2]});
    return most - least <= tolerance;
  });
}

/// A normal map of 8 bits is level at 128, which is not quite a half.
void centre_normals(Texels& texels) {
  for (auto& stored : texels.values) {
    const auto alpha = static_cast<float>(stored[3]);
    const glm::vec2 levels = 255.0F * glm::vec2(stored[0], stored[1]) / std::max(alpha, 1.0F);
    stored = normal_texel((levels - 128.0F) / 127.0F, alpha / UINT16_MAX);
  }
}

/// Blurs each row with a box, and returns the rows as columns.
std::vector<float> blurred_and_transposed(const std::vector<float>& values, int width, int radius) {
  const size_t height = values.size() / width;
  std::vector<float> result(values.size());
  for (size_t y = 0; y < height; ++y) {
    const auto at = [&](int x) -> double { return values[y * width + std::clamp(x, 0, width - 1)]; };
    double sum = 0;
    for (int x = -radius; x <= radius; ++x) sum += at(x);
    for (int x = 0; x < width; ++x) {
      result[x * height + y] = static_cast<float>(sum / (2 * radius + 1));
      sum += at(x + radius + 1) - at(x - radius);
    }
  }
  return result;
}

void normals_from_heights(Texels& texels) {
  const Size size = texels.size;
  std::vector<float> heights;
  heights.reserve(size.area());
  for (const auto& stored : texels.values) heights.push_back(stored[1]);
  // Fine grain has the steepest slopes, and would look like frosted glass.
  const int radius = std::min({size.width, size.height, 256}) / 40;
  for (const int row : {size.width, size.height, size.width, size.height})
    heights = blurred_and_transposed(heights, row, radius);

  const auto slope_at = [&](size_t index) {
    const int x = static_cast<int>(index) % size.width;
    const int y = static_cast<int>(index) / size.width;
    const auto height = [&](int right, int down) {
      return heights[std::clamp(y + down, 0, size.height - 1) * size.width + std::clamp(x + right, 0, size.width - 1)];
    };
    return glm::vec2(height(-1, 0) - height(1, 0), height(0, 1) - height(0, -1));
  };
  float steepest = 1;
  for (size_t index = 0; index < heights.size(); ++index) steepest = std::max(steepest, glm::length(slope_at(index)));
  for (size_t index = 0; index < heights.size(); ++index)
    texels.values[index] = normal_texel(slope_at(index) / steepest, 1);
}

}  // namespace

void make_normal_map(Texels& texels) { is_grey(texels) ? normals_from_heights(texels) : centre_normals(texels); }

}  // namespace polymote::images
