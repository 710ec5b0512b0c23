#include "tools/preview/glow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "gl/gpu/layer_fields.hpp"
#include "render/shaders.hpp"

namespace polymote::render {
namespace {

/// Of a larger emitter, evenly spaced rows stand for the rest.
constexpr size_t max_whole = 3000;
constexpr size_t glow_samples = 1000;

/// Sums over particles. Each weighs as much as the light that it gives.
struct Moments {
  glm::dvec3 power{0};
  double weight = 0;
  glm::dvec3 position{0};
  double square = 0;

  void add(const Layer& layer) {
    const ParticleBuffer& particles = layer.emitter.particles;
    const Look& look = layer.look();
    const auto column = [&](size_t index, size_t row) -> double { return particles.floats(index)[row]; };
    const size_t stride = particles.size() <= max_whole ? 1 : particles.size() / glow_samples;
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

/// As in glow.comp. The stage reads the lamp.
struct GlowUniforms {
  GlowUniforms(const Moments& moments, double strength) : sums(moments) {
    if (sums.weight == 0) return;
    // The limits keep the shader's float32 arithmetic finite.
    constexpr double most = 1e9;
    constexpr double least_variance = 1e-4;
    const glm::dvec3 centre = sums.position / sums.weight;
    const double variance = sums.square / sums.weight - glm::dot(centre, centre);
    centre_and_radius = {glm::clamp(centre, -most, most), std::sqrt(std::clamp(variance, least_variance, most))};
    power = {glm::min(strength * sums.power, most), 0};
  }

  glm::vec4 centre_and_radius{0, 0, 0, 1};
  glm::vec4 power{0};
  Moments sums;
};
static_assert(sizeof(GlowUniforms) == 8 * sizeof(float) + 8 * sizeof(double));

}  // namespace

void Glow::measure(std::span<const Layer> layers, double strength) {
  const auto shines = [&](const Layer& layer) { return strength != 0 && layer.look().blend == Blend::additive; };
  Moments sums;
  for (const Layer& layer : layers) {
    if (shines(layer)) sums.add(layer);
  }
  const GlowUniforms block(sums, strength);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, block_.object.name());
  glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
  for (const Layer& layer : layers) {
    if (shines(layer) && gpu::holds(layer)) add_on_gpu(layer, strength);
  }
}

void Glow::add_on_gpu(const Layer& layer, double strength) const {
  constexpr size_t curve_points = 64;
  constexpr unsigned block_binding = 2;
  const Look& look = layer.look();
  std::array<glm::vec4, curve_points> tints{};
  std::array<float, curve_points> widths{};
  for (size_t point = 0; point < curve_points; ++point) {
    const double progress = static_cast<double>(point) / (curve_points - 1);
    const Curve::Value tint = look.color_over_life.at(progress);
    tints[point] = {tint[0], tint[1], tint[2], tint[3] * look.alpha_over_life.at(progress)[0]};
    widths[point] = static_cast<float>(look.size_over_life.at(progress)[0]);
  }

  gpu::Commands commands = gpu::commands_for(layer);
  const gl::Program& program =
      gpu::use_on(commands, layer, shaders::glow_comp, fmt::format("#define CURVE_POINTS {}\n", curve_points));
  program.set("tints", tints);
  program.set("widths", widths);
  program.set("max_whole", static_cast<unsigned>(max_whole));
  program.set("samples", static_cast<unsigned>(glow_samples));
  program.set("strength", static_cast<float>(strength));
  commands.bind_storage(block_binding, block_);
  commands.dispatch(gpu::group_size);
}

}  // namespace polymote::render
