#include "runtime/draw/sprite_records.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <glm/matrix.hpp>
#include <numbers>
#ifdef __SSE__
#include <immintrin.h>
#endif

#include "common/maths/vector.hpp"
#include "runtime/codegen/executable.hpp"
#include "runtime/draw/materials.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote::drawing {
namespace {

namespace narrow {
constexpr size_t lanes = 4;
#include "runtime/draw/sprite_sampler.inc"
}  // namespace narrow

// Both widths give the same bits.
#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC target("avx2")
namespace wide {
constexpr size_t lanes = 8;
#include "runtime/draw/sprite_sampler.inc"
}  // namespace wide
#pragma GCC pop_options
bool is_wide() { return has_avx2_and_fma(); }
#else
namespace wide = narrow;
bool is_wide() { return false; }
#endif

}  // namespace

void write_sort_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys) {
  if (is_wide()) return wide::write_keys(item, viewpoint, keys);
  narrow::write_keys(item, viewpoint, keys);
}

size_t write_records(const DrawItem& item, const Viewpoint& viewpoint, pm_sprite* records, const uint32_t* places) {
  auto* write = narrow::write;
  if (is_wide()) write = wide::write;
  if (write(item, viewpoint, records, places) <= max_overdraw) return item.rows;
  const size_t shown = item.lag > 0 ? narrow::SpriteSampler<true>(item, viewpoint).rows_within_overdraw()
                                    : narrow::SpriteSampler<false>(item, viewpoint).rows_within_overdraw();
  for (size_t row = shown; row < item.rows; ++row) records[places != nullptr ? places[row] : row].size = 0;
  return shown;
}

void finish_records() {
#ifdef __SSE__
  _mm_sfence();
#endif
}

// The emitter's rotation, as Euler angles about Y, X and Y.
glm::vec3 orientation_of(const DrawItem& item) {
  if (item.look().align != Align::flat || item.frame.rotation == no_rotation) return glm::vec3(0);
  const auto [x, y, z, w] = item.frame.rotation;
  const double half_sum = std::atan2(y, w);
  const double half_difference = std::atan2(-z, x);
  const double tilt = 2 * std::atan2(std::hypot(x, z), std::hypot(y, w));
  return {half_sum - half_difference, tilt, half_sum + half_difference};
}

glm::vec3 flipbook_pace(const Look& look) {
  const Flipbook book = look.flipbook.value_or(Flipbook{});
  const auto frames = static_cast<float>(book.frames);
  // One that cross-fades ends on its last frame, and not on the way back to its first.
  return {static_cast<float>(book.rate), !book.over_life ? 0 : book.blend ? frames - 1 : frames, frames};
}

}  // namespace polymote::drawing
