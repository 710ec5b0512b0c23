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
#include "runtime/draw/orientation.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote::drawing {
namespace {

/// Small emitters lie all over memory, where the processor cannot foresee them. So each link from a run to its rows is
/// fetched some runs before the next.
[[gnu::always_inline]] inline void prefetch_after(std::span<const RecordRun> runs, size_t index) {
  constexpr size_t lead = 2;
  constexpr size_t most_rows = 96;
  constexpr size_t rows_a_cache_line = 16;
  if (index + 3 * lead < runs.size()) prefetch_bytes(runs[index + 3 * lead].item, sizeof(DrawItem));
  if (index + 2 * lead < runs.size()) prefetch_bytes(&runs[index + 2 * lead].item->particles, sizeof(ParticleBuffer));
  if (index + lead >= runs.size()) return;

  const DrawItem& item = *runs[index + lead].item;
  const ParticleBuffer& particles = item.particles;
  const size_t words = particles.layout().lasting_words();
  const size_t room = particles.room();
  const float* const first = particles.floats(field::x).data();
  const size_t after_position = item.look().align == Align::velocity ? field::vx : field::r;
  for (size_t row = 0; row < std::min<size_t>(item.rows, most_rows); row += rows_a_cache_line) {
    for (const size_t half : {0, 8}) {
      prefetch(particles.births().data() + row + half);
      prefetch(particles.ids().data() + row + half);
    }
    for (size_t word = 0; word < field::vx; ++word) prefetch(first + word * room + row);
    for (size_t word = after_position; word < words; ++word) prefetch(first + word * room + row);
  }
}

/// Each field's place among `interpolated_fields`.
constexpr auto previous_column = [] {
  std::array<size_t, field::first_attribute> places{};
  for (size_t place = 0; place < interpolated_fields.size(); ++place) places[interpolated_fields[place]] = place;
  return places;
}();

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
#else
namespace wide = narrow;
#endif

}  // namespace

void write_sort_keys(const DrawItem& item, const Viewpoint& viewpoint, uint32_t* keys) {
  if (has_avx2_and_fma()) return wide::write_keys(item, viewpoint, keys);
  narrow::write_keys(item, viewpoint, keys);
}

void write_records(std::span<RecordRun> runs, const Viewpoint& viewpoint) {
  auto* write = narrow::write;
  if (has_avx2_and_fma()) write = wide::write;
  write(runs, viewpoint);
#ifdef __SSE__
  _mm_sfence();  // since they are written past the caches
#endif
}

size_t limit_overdraw(const RecordRun& run, const Viewpoint& viewpoint) {
  const DrawItem& item = *run.item;
  const size_t shown = item.moment.lag > 0 ? narrow::SpriteSampler<true>(item, viewpoint).rows_within_overdraw()
                                           : narrow::SpriteSampler<false>(item, viewpoint).rows_within_overdraw();
  for (size_t row = shown; row < item.rows; ++row) run.record_of(row)->size = 0;
  return shown;
}

}  // namespace polymote::drawing
