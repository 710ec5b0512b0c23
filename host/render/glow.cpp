#include "render/glow.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace polymote::render {
namespace {

/// Of a larger emitter, evenly spaced rows stand for the rest.
constexpr size_t max_whole = 3000;
constexpr size_t samples = 1000;

/// Sums over particles. Each weighs as much as the light that it gives.
struct Moments {
  glm::dvec3 power{0};
  double weight = 0;
  glm::dvec3 position{0};
  double square = 0;

  void add(const Layer& layer) {
    const Columns& particles = layer.emitter.particles;
    const Look& look = layer.look();
    const auto column = [&](size_t index, size_t row) -> double { return particles.floats(index)[row]; };
    const size_t stride = particles.size() <= max_whole ? 1 : particles.size() / samples;
    const bool moved = layer.frame != Pose{};
    for (size_t row = 0; row < particles.size(); row += stride) {
      const double progress = (layer.time - particles.births()[row]) / column(field::lifetime, row);
      const Curve::Value tint = look.color_over_life.at(progress);
      const double width = column(field::size, row) * look.size_over_life.at(progress)[0];
      const double area = static_cast<double>(stride) * width * width * std::abs(column(field::aspect, row));
      const double alpha = column(field::a, row) * tint[3] * look.alpha_over_life.at(progress)[0];
      const glm::dvec3 color(column(field::r, row) * tint[0], column(field::g, row) * tint[1],
                             column(field::b, row) * tint[2]);
      const glm::dvec3 light = glm::max(color, 0.0) * (std::min(alpha, 1.0) * area);
      const double share = light.x + light.y + light.z;
      if (!(width > 0 && share > 0 && std::isfinite(share + column(field::angle, row)))) continue;

      const Vector inner{column(field::x, row), column(field::y, row), column(field::z, row)};
      const auto [x, y, z] = moved ? layer.frame.to_outer(inner) : inner;
      const glm::dvec3 at(x, y, z);
      power += light;
      weight += share;
      position += share * at;
      square += share * glm::dot(at, at);
    }
  }
};

}  // namespace

Glow measure_glow(std::span<const Layer> layers, double strength) {
  if (strength == 0) return {};

  Moments sums;
  for (const Layer& layer : layers) {
    if (layer.look().blend == Blend::additive) sums.add(layer);
  }
  if (sums.weight == 0) return {};

  // The limits keep the shader's float32 arithmetic finite.
  constexpr double most = 1e9;
  constexpr double least_variance = 1e-4;
  const glm::dvec3 centre = sums.position / sums.weight;
  const double variance = sums.square / sums.weight - glm::dot(centre, centre);
  return {glm::clamp(centre, -most, most), static_cast<float>(std::sqrt(std::clamp(variance, least_variance, most))),
          glm::min(strength * sums.power, most)};
}

}  // namespace polymote::render
