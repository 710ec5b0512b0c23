#include "runtime/draw/triangles/display_colors.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace polymote::drawing {
namespace {

/// Any texture is taken to be like the dot, which has about this mean light over this part of its width and height.
constexpr float mean_light = 0.47F;
constexpr float lit_part = 0.65F;
/// The light that the game's own picture is taken to have.
constexpr float backdrop = 0.01F;
/// Above this light, a crowd gets little brighter, so that its core keeps some colour and detail.
constexpr float most_light = 1.5F;

float peak(glm::vec3 color) { return std::max({color.r, color.g, color.b}); }

/// The sRGB curve, continued above 1.
glm::vec3 encode(glm::vec3 light) {
  const glm::vec3 curve = 1.055F * glm::pow(light, glm::vec3(1 / 2.4F)) - 0.055F;
  return glm::mix(curve, 12.92F * light, glm::lessThan(light, glm::vec3(0.0031308F)));
}

glm::vec4 with_peak_as_alpha(glm::vec3 values) { return {values / std::max(peak(values), 1e-30F), peak(values)}; }

/// Screens multiply what is left below white, so their logarithms add. A particle takes its share of the logarithm that
/// all the light in its place should have. `gain` is the LightGrid's.
glm::vec3 screened(glm::vec3 light, float gain) {
  // No value suits every picture. What is right over this light is about as far out over black as it is over grey.
  constexpr float behind = 0.015F;
  const auto logarithm = [](float shown) { return -std::log(std::max(1 - encode(glm::vec3(shown)).x, 1e-3F)); };
  const float own = peak(light);
  const float in_grid = most_light / 2 * (std::sqrt(1 + 4 / (most_light * gain * gain)) - 1) - backdrop;
  const float others = std::max(in_grid / mean_light - own, 1e-6F);
  const float total = logarithm(1 - (1 - behind) * (1 - own) * std::exp(-others)) - logarithm(behind);
  const float own_part = -std::log(std::max(1 - own, 1e-3F));
  return glm::vec3(with_peak_as_alpha(encode(light))) * (1 - std::exp(-total * own_part / (own_part + others)));
}

}  // namespace

std::vector<Rgba8> to_srgb8(const images::Texels& texels, uint32_t blend, bool srgb) {
  const auto texel = [&](int x, int y) {
    const auto [width, height] = texels.size;
    const auto [r, g, b, a] = texels.values[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
    return glm::vec4(r, g, b, a) / 65535.0F;
  };
  const auto convert = [&](glm::vec4 value) {
    const glm::vec3 straight = value / std::max(value.a, 1e-9F);
    if (srgb) return is_premultiplied(blend) ? value : glm::vec4(straight, value.a);
    switch (blend) {
      case PM_BLEND_ADDITIVE: return with_peak_as_alpha(encode(value));
      case PM_BLEND_PREMULTIPLIED:
      case PM_BLEND_SCREEN: return glm::vec4(encode(value), value.a);
      case PM_BLEND_MULTIPLY: return glm::vec4(encode(straight) * value.a, value.a);
      case PM_BLEND_SUBTRACT:
      case PM_BLEND_DISTORT: return glm::vec4(straight, value.a);
      default: return glm::vec4(encode(straight), value.a);
    }
  };
  std::vector<Rgba8> pixels;
  for (int y = 0; y < texels.size.height; ++y) {
    for (int x = 0; x < texels.size.width; ++x) {
      Rgba8& pixel = pixels.emplace_back(to_bytes(convert(texel(x, y))));
      if (blend == PM_BLEND_OPAQUE) pixel.a = texel(x, y).a < 0.5F ? 0 : UINT8_MAX;
      if (pixel.a > 0 || is_premultiplied(blend)) continue;
      // A clear pixel takes its neighbours' colour, so that filtering leaves no dark fringe.
      glm::vec4 around(0);
      for (int i = 0; i < 9; ++i) around += texel(x + i % 3 - 1, y + i / 3 - 1) / 9.0F;
      pixel = to_bytes({glm::vec3(convert(around)), 0});
    }
  }
  return pixels;
}

// The light is spread over an upright box, which changes only the cells at its corners, as in a summed-area table.
void LightGrid::add(glm::vec2 centre, glm::vec2 right, glm::vec2 up, glm::vec3 light) {
  const glm::vec2 half_size = lit_part * glm::sqrt(right * right + up * up) + 0.1F / side;
  const double mean = mean_light * lit_part * lit_part * peak(light) * std::abs(right.x * up.y - right.y * up.x) /
                      (half_size.x * half_size.y);
  if (!std::isfinite(mean)) return;
  for (const glm::vec2 sign : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
    const glm::dvec2 corner = glm::clamp(centre + sign * half_size, 0.0F, 1.0F) * float{side};
    const glm::ivec2 cell(corner);
    const glm::dvec2 part = corner - glm::dvec2(cell);
    for (const int y : {0, 1}) {
      const double row = sign.x * sign.y * mean * (y == 0 ? 1 - part.y : part.y);
      cells_[cell.y + y][cell.x] += row * (1 - part.x);
      cells_[cell.y + y][cell.x + 1] += row * part.x;
    }
  }
}

// Each particle gets its share of the value that the total light has. A square root stands for the sRGB curve.
void LightGrid::integrate() {
  std::array<double, side> totals{};
  for (int y = 0; y < side; ++y) {
    double row = 0;
    for (int x = 0; x < side; ++x) {
      const double light = std::max(totals[x] += row += cells_[y][x], 0.0) + backdrop;
      cells_[y][x] = 1 / std::sqrt(light * (1 + light / most_light));
    }
  }
}

float LightGrid::gain_at(glm::vec2 place) const {
  const glm::dvec2 point = glm::clamp(place * float{side} - 0.5F, 0.0F, side - 1.0F);
  const glm::ivec2 cell(point);
  const auto row = [&](int y) { return glm::mix(cells_[y][cell.x], cells_[y][cell.x + 1], point.x - cell.x); };
  return static_cast<float>(glm::mix(row(cell.y), row(cell.y + 1), point.y - cell.y));
}

glm::vec4 in_color_space(glm::vec4 light, const pm_material& material) {
  return material.srgb ? glm::vec4(encode(glm::max(glm::vec3(light), 0.0F)), light.a) : light;
}

glm::vec4 display_color(glm::vec4 color, float opacity, const pm_material& material, float gain) {
  const uint32_t blend = material.blend;
  const auto whitened = [](glm::vec3 light) { return light + 0.05F * std::max(peak(light) - 1, 0.0F); };
  const float cover = color.a * opacity;
  if (blend == PM_BLEND_OPAQUE)
    return {material.srgb ? glm::vec3(color) : encode(whitened(color)), color.a < 0.5F ? 0 : 1};
  if (material.srgb) {
    const float weight = blend == PM_BLEND_PREMULTIPLIED ? opacity : is_premultiplied(blend) ? cover : 1;
    return {glm::min(glm::vec3(color), 1.0F) * weight, cover};
  }
  if (blend == PM_BLEND_MULTIPLY) return {encode(glm::min(glm::vec3(color), 1.0F)) * cover, cover};
  if (blend == PM_BLEND_SCREEN) return {screened(glm::min(glm::vec3(color) * cover, 1.0F), gain), cover};
  // On a picture of middling brightness, the sRGB curve has a slope of about 1.
  if (blend == PM_BLEND_SUBTRACT) return with_peak_as_alpha(glm::min(glm::vec3(color) * cover, 1.0F));
  if (blend == PM_BLEND_ALPHA) return {encode(whitened(color)), cover};
  if (blend == PM_BLEND_PREMULTIPLIED) return {encode(whitened(color * opacity)), cover};
  const float light = peak(color) * cover;
  // The grid has the particle's own light too. Dividing by the gain that this alone gives leaves a lone one undimmed.
  const float in_crowd = 1.1F * light * gain * std::sqrt(mean_light * (1 + mean_light * light / most_light));
  return {glm::vec3(with_peak_as_alpha(encode(color))), std::min(encode(glm::vec3(light)).x, in_crowd)};
}

}  // namespace polymote::drawing
