#include "runtime/sim/rows/bounds.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/codegen/executable.hpp"
#include "runtime/platform/processor.hpp"
#include "runtime/sim/rows/trails.hpp"

namespace polymote {
namespace {

using Four = float __attribute__((vector_size(16)));

Four larger(Four a, Four b) { return a > b ? a : b; }

Four largest_of_each(Four a, Four b, Four c, Four d) {
  const auto interleave = [](Four first, Four second) {
    return larger(__builtin_shufflevector(first, second, 0, 4, 1, 5),
                  __builtin_shufflevector(first, second, 2, 6, 3, 7));
  };
  return interleave(interleave(a, c), interleave(b, d));
}

struct SpriteExtent {
  Four below;  // the least x, y and z of the centres, negated; and the largest size
  Four above;  // the greatest; and the largest aspect
};

constexpr std::array<int32_t, 8> countdown{-1, -2, -3, -4, -5, -6, -7, -8};

namespace narrow {
constexpr size_t lanes = 4;
#include "runtime/sim/rows/sprite_extent.inc"
}  // namespace narrow

#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC target("avx2")
namespace wide {
constexpr size_t lanes = 8;
#include "runtime/sim/rows/sprite_extent.inc"
}  // namespace wide
#pragma GCC pop_options
#else
namespace wide = narrow;
#endif

/// Sets the box to that of the centres, and gives how far from its centre a sprite can reach.
double add_sprites(BoundingBox& box, const ParticleBuffer& particles, const Look& look) {
  auto* scan = narrow::extent_of_sprites;
  if (has_avx2_and_fma()) scan = wide::extent_of_sprites;
  const auto [below, above] = scan(particles, look);
  box = {{-below[0], -below[1], -below[2]}, {above[0], above[1], above[2]}};
  const double size = below[3], aspect = above[3];
  if (look.mesh) return size * look.size_over_life.peak() * look.mesh_radius * std::max(aspect, 1.0);
  // From the pivot to the farthest corner, in halves of the sprite's width.
  const double across = 1 + std::abs(2 * look.pivot[0] - 1), along = aspect * (1 + std::abs(2 * look.pivot[1] - 1));
  return size * look.size_over_life.peak() * std::sqrt(across * across + along * along) / 2;
}

/// Adds the trails' points, and gives how far from its points a ribbon can reach.
double add_trails(BoundingBox& box, const Trails& trails, const Look& look) {
  float size = 0;
  for (size_t slice = 0; slice < trails.slice_count(); ++slice) {
    for (const Trails::Head& head : trails.heads(slice)) {
      if (std::isfinite(head.size)) size = std::max(size, std::abs(head.size));
    }
  }
  BoundingBox points = box;  // a local one stays in registers
  trails.for_each_point([&](const Trails::Position& point) { points.add(Vector{point[0], point[1], point[2]}); });
  box = points;
  return size * look.size_over_life.peak() * look.trail.value().width / 2;
}

}  // namespace

void BoundingBox::add(const BoundingBox& inner, const Similarity& frame) {
  if (inner.empty()) return;
  if (frame == Similarity{{frame.pose.position}})
    return add(BoundingBox{inner.low + frame.pose.position, inner.high + frame.pose.position});
  for (unsigned corner = 0; corner < 8; ++corner) {
    add(frame.to_outer(
        each_axis([&](size_t axis) { return (corner >> axis & 1U) != 0 ? inner.high[axis] : inner.low[axis]; })));
  }
}

BoundingBox bounds_of(const ParticleBuffer& particles, const Trails* trails, const Look& look) {
  BoundingBox box;
  double margin = particles.size() > 0 ? add_sprites(box, particles, look) : 0;
  if (trails != nullptr && !trails->empty()) margin = std::max(margin, add_trails(box, *trails, look));
  if (box.empty()) return {};
  // A curve through a few points swings wide of them, by up to half the distance between two.
  if (look.beam.shape.smoothing == Smoothing::all) margin += length_of(box.high - box.low) / 2;
  const Vector reach{margin, margin, margin};
  return {box.low - reach, box.high + reach};
}

}  // namespace polymote
