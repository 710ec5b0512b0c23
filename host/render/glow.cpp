#include "render/glow.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace polymote::render {
namespace {

/// Sums over particles. Each weighs as much as the light that it gives.
struct Moments {
  glm::dvec3 power{0};
  double weight = 0;
  glm::dvec3 position{0};
  double square = 0;

  void add(const Columns& particles) {
    const auto column = [&](size_t index, size_t row) -> double { return particles.floats(index)[row]; };
    for (size_t row = 0; row < particles.size(); ++row) {
      const double width = column(field::size, row);
      const double area = width * width * std::abs(column(field::aspect, row));
      const glm::dvec3 color(column(field::r, row), column(field::g, row), column(field::b, row));
      const glm::dvec3 light = glm::max(color, 0.0) * (std::min(column(field::a, row), 1.0) * area);
      const double share = light.x + light.y + light.z;
      if (!(width > 0 && share > 0 && std::isfinite(share + column(field::angle, row)))) continue;

      const glm::dvec3 at(column(field::x, row), column(field::y, row), column(field::z, row));
      power += light;
      weight += share;
      position += share * at;
      square += share * glm::dot(at, at);
    }
  }
};

}  // namespace

Glow measure_glow(const Instance& instance) {
  const double strength = instance.description().view.glow;
  if (strength == 0) return {};

  Moments sums;
  for (size_t index = 0; index < instance.emitter_count(); ++index) {
    const EmitterState emitter = instance.emitter(index);
    if (emitter.description.look.blend == Blend::additive) sums.add(emitter.particles);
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
