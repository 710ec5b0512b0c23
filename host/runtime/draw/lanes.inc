// Arithmetic on `lanes` floats at a time, for sprite_sampler.inc.

using Floats = float __attribute__((vector_size(4 * lanes)));
using Words = uint32_t __attribute__((vector_size(4 * lanes)));
using Integers = int32_t __attribute__((vector_size(4 * lanes)));
using Doubles = double __attribute__((vector_size(8 * lanes)));
using FourVectors = std::array<Floats, 4>;
static_assert(lanes <= codegen::row_padding && lanes <= key_padding);

constexpr float nearly_one = 1 - 0x1p-20F;

Floats load(const float* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

// A record fills a cache line, so it can be written past the caches, in any order, without reading that line first.
void stream(float* to, const Floats& values, size_t half) {
  float __attribute__((vector_size(16))) four;
  std::memcpy(&four, reinterpret_cast<const char*>(&values) + half * sizeof four, sizeof four);
#ifdef __SSE__
  _mm_stream_ps(to, four);
#else
  std::memcpy(to, &four, sizeof four);
#endif
}

Floats all(float value) { return value - Floats{}; }
Words bits(Floats values) { return reinterpret_cast<Words>(values); }
Floats floats(Words words) { return reinterpret_cast<Floats>(words); }
Floats magnitude(Floats values) { return floats(bits(values) & INT32_MAX); }
/// Negates the values where the others are negative.
Floats with_sign_of(Floats values, Floats others) { return floats(bits(values) ^ (bits(others) & 0x80000000U)); }
Floats extent(const Triple<Floats>& vector) {
  return magnitude(vector[0]) + magnitude(vector[1]) + magnitude(vector[2]);
}

template <class Lanes>
Lanes root(Lanes values) {
#ifdef __SSE__
  if constexpr (sizeof values == 16) return _mm_sqrt_ps(values);
  if constexpr (sizeof values == 32) return _mm256_sqrt_ps(values);
#endif
  for (size_t lane = 0; lane < lanes; ++lane) values[lane] = std::sqrt(values[lane]);
  return values;
}

// These give `b` where `a` is NaN, and `within` gives 0.
template <bool greater, class Lanes>
Lanes pick(Lanes a, Lanes b) {
#ifdef __SSE__  // GCC does not find these instructions by itself.
  if constexpr (sizeof a == 16) return greater ? _mm_max_ps(a, b) : _mm_min_ps(a, b);
  if constexpr (sizeof a == 32) return greater ? _mm256_max_ps(a, b) : _mm256_min_ps(a, b);
#endif
  return (greater ? a > b : a < b) ? a : b;
}
Floats least(Floats a, Floats b) { return pick<false>(a, b); }
Floats most(Floats a, Floats b) { return pick<true>(a, b); }
Floats within(Floats values, Floats limit) { return least(most(values, Floats{}), limit); }

/// Keys that rise as the values fall.
Words falling_keys(Floats values) { return bits(values) ^ (((bits(values) >> 31) - 1) >> 1); }

/// The turn by the same angle that is at most half a circle.
Floats shortest(Floats turn) {
  constexpr float circle = 2 * std::numbers::pi_v<float>;
  constexpr float rounder = 0x1.8p23F;
  return turn - circle * ((turn * (1 / circle) + rounder) - rounder);
}

/// From 0 up to `period`.
Floats wrapped(Floats values, Floats period) {
  const Floats whole = __builtin_convertvector(__builtin_convertvector(values / period, Integers), Floats);
  const Floats rest = values - whole * period;
  return within(rest < 0 ? rest + period : rest, period * nearly_one);
}

/// Interleaves each four lanes of two vectors, from the first or the third of them.
template <int from, class Lanes>
Lanes zip(Lanes x, Lanes y) {
  if constexpr (sizeof x == 16) {
    return __builtin_shufflevector(x, y, from, from + 4, from + 1, from + 5);
  } else {
    return __builtin_shufflevector(x, y, from, from + 8, from + 1, from + 9, from + 4, from + 12, from + 5, from + 13);
  }
}

/// As a 4 by 4 matrix, in each four lanes.
FourVectors transposed(Floats a, Floats b, Floats c, Floats d) {
  return {zip<0>(zip<0>(a, c), zip<0>(b, d)), zip<2>(zip<0>(a, c), zip<0>(b, d)), zip<0>(zip<2>(a, c), zip<2>(b, d)),
          zip<2>(zip<2>(a, c), zip<2>(b, d))};
}

Floats along(const glm::vec3& axis, const Triple<Floats>& point, const glm::vec3& origin = glm::vec3(0)) {
  return (point[0] - origin.x) * axis.x + (point[1] - origin.y) * axis.y + (point[2] - origin.z) * axis.z;
}

float sum(Floats values) {
  float total = 0;
  for (size_t lane = 0; lane < lanes; ++lane) total += values[lane];
  return total;
}
