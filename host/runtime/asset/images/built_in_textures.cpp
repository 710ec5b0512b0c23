#include "runtime/asset/images/built_in_textures.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>

#include "runtime/asset/images/normal_map.hpp"

namespace polymote::images {
namespace {

using glm::smoothstep;
using glm::vec2;
using glm::vec3;

// Each picture is a function of a point in the square from -1 to 1, with y up.
struct Texel {
  float shade = 1;
  float coverage = 0;
};

constexpr int plain_side = 128;
constexpr int detailed_side = 256;
constexpr float texel = 2.0F / detailed_side;
constexpr float pi = std::numbers::pi_v<float>;

float square(float value) { return value * value; }

/// From 0 to 1.
float hash(int x, int y, int stream) {
  auto bits = static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x85EBCA77U +
              static_cast<uint32_t>(stream) * 0xC2B2AE3DU;
  bits = (bits ^ (bits >> 16U)) * 0x7FEB352DU;
  bits = (bits ^ (bits >> 15U)) * 0x846CA68BU;
  return static_cast<float>(bits >> 8U) * 0x1p-24F;
}

/// Smooth, from -1 to 1, with features a unit wide.
float noise(vec2 at, int stream) {
  const glm::ivec2 cell(glm::floor(at));
  const vec2 fraction = smoothstep(vec2(0), vec2(1), at - vec2(cell));
  const auto row = [&](int y) { return glm::mix(hash(cell.x, y, stream), hash(cell.x + 1, y, stream), fraction.x); };
  return 2 * glm::mix(row(cell.y), row(cell.y + 1), fraction.y) - 1;
}

/// Twice as fine, and turned, so that no two octaves fraction a grid.
vec2 next_octave(vec2 at) { return {1.6F * at.x - 1.2F * at.y + 0.3F, 1.2F * at.x + 1.6F * at.y + 0.7F}; }

float fractal_noise(vec2 at, int stream) {
  float sum = 0;
  float weight = 0.5F;
  for (int octave = 0; octave < 4; ++octave, weight *= 0.55F, at = next_octave(at)) sum += weight * noise(at, stream);
  return sum;
}

Texel dot(vec2 at) {
  const float inside = std::max(0.0F, 1 - glm::dot(at, at));
  return {1, inside * inside * inside};
}

Texel spark(vec2 at) {
  const float inside = std::max(0.0F, 1 - glm::dot(at, at));
  const vec2 rays = glm::exp(-28.0F * glm::abs(at));
  const float core = std::exp(-24 * glm::dot(at, at));
  return {1, std::min(1.0F, dot(at).coverage * (rays.x + rays.y + 0.06F) + inside * core)};
}

/// A heap of domes, one to a unit square, with rounded creases: its slope in x and y, and its height, about 0.
vec3 domes(vec2 at, int stream) {
  constexpr float crispness = 9;
  const glm::ivec2 cell(glm::floor(at));
  vec2 slope(0);
  float sum = 0;
  for (int y = cell.y - 1; y <= cell.y + 1; ++y) {
    for (int x = cell.x - 1; x <= cell.x + 1; ++x) {
      const vec2 to_top = vec2(x, y) + 0.15F + 0.7F * vec2(hash(x, y, stream), hash(x, y, stream + 1)) - at;
      const float weight = std::exp(-crispness * glm::dot(to_top, to_top));
      slope += 2 * weight * to_top;
      sum += weight;
    }
  }
  return {slope / sum, std::log(sum) / crispness + 0.15F};
}

/// Billows upon billows on a ball, lit from above, and frayed where it is thin.
Texel smoke(vec2 at) {
  const float radius = glm::length(at);
  if (radius >= 1) return {};
  const vec2 stirred = at + 0.11F * vec2(fractal_noise(3.5F * at, 1), fractal_noise(3.5F * at, 2));

  vec2 slope = -0.9F * at;
  float relief = 0;
  float fineness = 2.1F;
  float weight = 1;
  for (int octave = 0; octave < 3; ++octave, fineness *= 2.2F, weight *= 0.55F) {
    const vec3 heap = domes(fineness * stirred + 0.4F, 10 + 2 * octave);
    slope += weight * vec2(heap);
    relief += weight * heap.z;
  }

  const float wisps = fractal_noise(5.0F * stirred, 3);
  const float thickness = std::max(0.0F, 1 - square(radius / 0.88F) + 0.62F * relief + 0.2F * wisps);
  const float coverage = (1 - std::exp(-2.6F * square(thickness))) * smoothstep(0.98F, 0.8F, radius);

  const float lit = glm::dot(glm::normalize(vec3(-slope, 1.3F)), glm::normalize(vec3(-0.35F, 0.75F, 0.55F)));
  const float solid = 0.56F + 0.4F * lit + 0.3F * relief + 0.1F * wisps;
  return {glm::mix(0.74F, solid, smoothstep(0.0F, 0.6F, thickness)), coverage};
}

/// A six-armed dendrite round a hexagonal plate.
Texel flake(vec2 at) {
  // Fold the twelve mirror images into one, beside the arm that lies along +x.
  const float turn = std::abs(std::remainder(std::atan2(at.x, at.y), pi / 3));
  const float radius = glm::length(at);
  const vec2 point = radius * vec2(std::cos(turn), std::sin(turn));

  // How far inside a needle the point is. It narrows to its tip.
  const auto needle = [&](float root, vec2 direction, float length, float half_width) {
    const vec2 offset = point - vec2(root, 0);
    const float along = std::clamp(glm::dot(offset, direction), 0.0F, length);
    return half_width * (1 - 0.6F * square(along / length)) - glm::distance(offset, along * direction);
  };
  const vec2 sideways(0.5F, std::numbers::sqrt3_v<float> / 2);
  const float to_plate_edge = 0.2F - glm::dot(point, vec2(sideways.y, sideways.x));
  const float inside = std::max({needle(0, {1, 0}, 0.92F, 0.04F), needle(0.36F, sideways, 0.24F, 0.032F),
                                 needle(0.53F, sideways, 0.25F, 0.032F), needle(0.7F, sideways, 0.14F, 0.026F),
                                 0.02F - std::abs(to_plate_edge), 0.07F - radius});

  const float ice = smoothstep(-texel, texel, inside);
  const float plate = 0.45F * smoothstep(-texel, texel, to_plate_edge);
  const float frost = 0.22F * std::exp(30 * std::min(inside, 0.0F)) * smoothstep(0.99F, 0.7F, radius);
  return {1 - 0.16F * ice * smoothstep(0.022F, 0.0F, inside), std::max({ice, plate, frost})};
}

/// A cherry petal: its stalk is at the bottom, and its tip is notched.
Texel petal(vec2 at) {
  const float along = (at.y + 0.94F) / 1.9F;
  if (along <= 0 || along >= 1) return {};
  const float x = at.x - 0.06F * std::sin(2 * pi * along) * (1 - along);

  const auto half_width = [](float fraction) {
    return 1.62F * std::pow(fraction, 0.8F) * std::pow(1 - fraction, 0.62F);
  };
  const float steepness = (half_width(along) - half_width(0.99F * along)) / (0.019F * along);
  const float to_side = (half_width(along) - std::abs(x)) / std::hypot(1.0F, steepness);
  const float to_notch = 0.6F * (0.74F + 1.3F * std::abs(x) - at.y);
  const float inside = std::min(to_side, to_notch);

  // Veins fan out from the stalk. The petal is cupped, and darker towards its base.
  const float fan = x / (half_width(std::min(along, 0.56F)) + 0.02F);
  const float veins = noise({14 * fan, 1.5F * along}, 4) * 0.045F * (1.1F - along);
  const float rib = 0.12F * std::exp(-square(x / 0.035F)) * (1 - along);
  const float cup = 0.09F * std::sin(1.8F * fan);
  const float shade = glm::mix(0.58F, 0.92F, smoothstep(-0.1F, 0.7F, along)) + cup + veins - rib;
  return {shade, smoothstep(0.0F, 2.5F * texel, inside)};
}

/// A wave front: crisp outside, with a faint wake inside.
Texel ring(vec2 at) {
  constexpr float crest = 0.86F;
  const float radius = glm::length(at);
  const float front = std::exp(-square((radius - crest) / 0.045F));
  const float wake = radius < crest ? 0.3F * std::pow(smoothstep(0.45F, crest, radius), 3.0F) : 0.3F * front;
  return {1, (0.7F * front + wake) * smoothstep(0.99F, 0.95F, radius)};
}

Texels sample(Texel (*picture)(vec2), int side, TexelForm form) {
  Texels texels{{side, side}, {}};
  texels.values.reserve(texels.size.area());
  for (int y = side - 1; y >= 0; --y) {
    for (int x = 0; x < side; ++x) {
      const Texel value = picture((vec2(x, y) + 0.5F) * (2.0F / static_cast<float>(side)) - 1.0F);
      const float alpha = std::clamp(value.coverage, 0.0F, 1.0F);
      const float light = std::clamp(value.shade, 0.0F, 1.0F) * (form.times_alpha ? alpha : 1);
      texels.add(light, light, light, alpha);
    }
  }
  if (form.values == TexelForm::Values::normals) make_normal_map(texels);
  return texels;
}

}  // namespace

Texels built_in_texels(BuiltInTexture texture, TexelForm form) {
  switch (texture) {
    case BuiltInTexture::dot: return sample(dot, plain_side, form);
    case BuiltInTexture::spark: return sample(spark, plain_side, form);
    case BuiltInTexture::smoke: return sample(smoke, detailed_side, form);
    case BuiltInTexture::flake: return sample(flake, detailed_side, form);
    case BuiltInTexture::petal: return sample(petal, detailed_side, form);
    case BuiltInTexture::ring: return sample(ring, detailed_side, form);
  }
  return {};
}

}  // namespace polymote::images
