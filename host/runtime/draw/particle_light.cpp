#include "runtime/draw/particle_light.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "drawing/shaders.hpp"

namespace polymote::drawing {
namespace {

/// Of a larger emitter, evenly spaced rows stand for the rest.
constexpr size_t max_whole = 3000;
constexpr size_t light_samples = 1000;

/// Sums over particles. Each weighs as much as the light that it gives.
struct LightMoments {
  glm::dvec3 power{0};
  double weight = 0;
  glm::dvec3 position{0};
  double square = 0;

  void add(const DrawItem& item) {
    const ParticleBuffer& particles = item.particles;
    const Look& look = item.look();
    const auto column = [&](size_t index, size_t row) -> double { return particles.column(index)[row]; };
    const size_t stride = particles.size() <= max_whole ? 1 : particles.size() / light_samples;
    const bool moved = item.frame != Similarity{};
    for (size_t row = 0; row < particles.size(); row += stride) {
      const double progress = (item.moment.time - particles.births()[row]) / column(field::lifetime, row);
      const Curve::Value curve = look.color_over_life.at(progress);
      const double width = column(field::size, row) * look.size_over_life.at(progress)[0] * item.frame.scale;
      const double area = static_cast<double>(stride) * width * width * std::abs(column(field::aspect, row));
      const double alpha = column(field::a, row) * curve[3] * look.alpha_over_life.at(progress)[0];
      const glm::dvec3 color(column(field::r, row) * curve[0], column(field::g, row) * curve[1],
                             column(field::b, row) * curve[2]);
      const double opacity = std::min(std::min(alpha, 1.0) * item.tint.a, 1.0);
      const glm::dvec3 light = glm::max(color, 0.0) * glm::dvec3(item.tint) * (opacity * area);
      const double brightness = light.x + light.y + light.z;
      if (!(brightness > 0 && std::isfinite(brightness + column(field::angle, row)))) continue;

      const Vector inner{column(field::x, row), column(field::y, row), column(field::z, row)};
      const auto [x, y, z] = moved ? item.frame.to_outer(inner) : inner;
      const glm::dvec3 at(x, y, z);
      power += light;
      weight += brightness;
      position += brightness * at;
      square += brightness * glm::dot(at, at);
    }
  }
};

/// As in light.comp.
struct LightBlock {
  glm::vec4 centre_and_radius{0, 0, 0, 1};
  glm::vec4 power{0};
  LightMoments sums;
};
static_assert(sizeof(LightBlock) == 8 * sizeof(float) + 8 * sizeof(double));

}  // namespace

const pm_draft_light& ParticleLight::measure(std::span<const DrawItem> items, double strength) {
  LightBlock block;
  for (const DrawItem& item : items) {
    if (item.look().blend == Blend::additive) block.sums.add(item);
  }
  if (const LightMoments& sums = block.sums; sums.weight > 0) {
    constexpr double limit = 1e9;  // keeps a shader's float32 arithmetic finite
    const glm::dvec3 centre = sums.position / sums.weight;
    const double variance = sums.square / sums.weight - glm::dot(centre, centre);
    block.centre_and_radius = {glm::clamp(centre, -limit, limit), std::sqrt(std::clamp(variance, 1e-4, limit))};
    block.power = {glm::min(strength * sums.power, limit), 0};
  }
  std::memcpy(&light_, &block, offsetof(LightBlock, sums));
  light_.buffer = 0;

  for (const DrawItem& item : items) {
    if (item.look().blend != Blend::additive || !is_on_gpu(item)) continue;
    if (light_.buffer == 0) sums_.emplace(item.gpu->gpu->device()).allocate(sizeof block, &block);
    light_.buffer = sums_->handle;
    header_.emplace(item.gpu->gpu->device()).allocate(batch_header_bytes(item));
    constexpr size_t sums_binding = 3;
    Dispatch call = dispatch_on_fields(item, shaders::light_comp, *header_);
    call.bind(sums_binding, *sums_).set("max_whole", max_whole).set("samples", light_samples);
    call.set("tint", item.tint).set("strength", static_cast<float>(strength)).run(gpu_group_size);
  }
  return light_;
}

}  // namespace polymote::drawing
