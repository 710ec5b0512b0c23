#include <sleef.h>

#include <numbers>

#include "lanes.hpp"
#include "workloads.hpp"

namespace polymote::hand_written {
namespace {

constexpr double drag = 0.1, softening = 0.5;

struct Well {
  double x, y, z, mass;
};
constexpr std::array<Well, 3> wells{{{4, 3, 1, 6}, {-3, 6, 2, 4}, {0.5, 2, -5, 5}}};

// Only the host's own functions give the scripts' bits.
using Exact = Lanes<double, 8>;

Exact sin(Exact x) { return Exact::each(Sleef_cinz_sind4_u35avx, x); }
Exact cos(Exact x) { return Exact::each(Sleef_cinz_cosd4_u35avx, x); }
Exact exp(Exact x) { return Exact::each(Sleef_cinz_expd4_u10avx, x); }
Exact sqrt(Exact x) {
  return Exact::each([](auto v) { return _mm256_sqrt_pd(v); }, x);
}

// The fast ones know that this effect's arguments are small, so they check nothing and reduce in two steps.
using Fast = Lanes<float, 2>;

/// Adding this rounds to a whole number, and leaves that number in the low bits.
constexpr double rounder = 0x1.8p23;

Fast minus_multiple(Fast x, Fast n, double period) {
  const float high = static_cast<float>(period);
  return multiply_add(n, high - period, multiply_add(n, -high, x));
}

/// sin(x - turns π), negated where the low bit of `parity` is set.
Fast sine_near_zero(Fast x, Fast turns, Fast parity) {
  const auto flip = [](auto v, auto odd) { return _mm256_xor_ps(v, __m256(_mm256_slli_epi32(__m256i(odd), 31))); };
  const Fast r = Fast::each(flip, minus_multiple(x, turns, std::numbers::pi), parity);
  const Fast s = r * r;
  const Fast series =
      multiply_add(multiply_add(multiply_add(2.60462343e-06, s, -1.9809106e-4), s, 8.33305996e-3), s, -0.166666597);
  return multiply_add(r * s, series, r);
}

Fast sin(Fast x) {
  const Fast n = multiply_add(x, std::numbers::inv_pi, rounder);
  return sine_near_zero(x, n - rounder, n);
}

Fast cos(Fast x) {
  const Fast n = multiply_add(x, std::numbers::inv_pi, 0.5) + rounder;
  return sine_near_zero(x, n - rounder - 0.5, n);
}

Fast exp(Fast x) {
  const Fast n = multiply_add(x, std::numbers::log2e, rounder);
  const Fast r = minus_multiple(x, n - rounder, std::numbers::ln2);
  Fast series = 1.38144649e-3;
#pragma GCC unroll 8
  for (const double next : {8.36880505e-3, 4.16683964e-2, 0.166665196, 0.49999994, 1.0, 1.0})
    series = multiply_add(series, r, next);
  const auto scale = [](auto v, auto power) {
    return __m256(_mm256_add_epi32(__m256i(v), _mm256_slli_epi32(__m256i(power), 23)));
  };
  return Fast::each(scale, series, n);
}

Fast sqrt(Fast x) {
  return Fast::each([](auto v) { return _mm256_sqrt_ps(v); }, x);
}

template <class V>
V squared(V x, V y, V z) {
  return multiply_add(z, z, multiply_add(y, y, x * x));
}

template <class V, class Seconds>
[[gnu::flatten]] void update(const Fields& fields, size_t rows, Seconds seconds) {
  const auto [xs, ys, zs, vxs, vys, vzs] = fields;
  for (size_t row = 0; row < rows; row += V::rows) {
    const V dt = V::times(seconds, row), slowing = -drag * dt;
    const V kept = exp(sqrt(squared(V::load(vxs + row), V::load(vys + row), V::load(vzs + row))) * slowing);
    const V x = V::load(xs + row), y = V::load(ys + row), z = V::load(zs + row);
    V push_x = sin(z * 0.7) + cos(y * 1.3), push_y = -1, push_z = sin(y * 0.9) + cos(x * 1.1);
#pragma GCC unroll 3
    for (const Well& well : wells) {
      const V dx = well.x - x, dy = well.y - y, dz = well.z - z;
      const V strength = well.mass / (squared(dx, dy, dz) + softening);
      push_x = multiply_add(dx, strength, push_x);
      push_y = multiply_add(dy, strength, push_y);
      push_z = multiply_add(dz, strength, push_z);
    }
    const auto advance = [&](V position, V push, float* positions, float* velocities) {
      const V velocity = multiply_add(push, dt, V::load(velocities + row)) * kept;
      velocity.store(velocities + row);
      multiply_add(velocity, dt, position).store(positions + row);
    };
    advance(x, push_x, xs, vxs);
    advance(y, push_y, ys, vys);
    advance(z, push_z, zs, vzs);
  }
}

constexpr decltype(Workload::ranges) ranges{{{-4, 4}, {0, 8}, {-4, 4}}};

}  // namespace

const Workload swirl_exact{3, ranges, update<Exact>, update<Exact>};
const Workload swirl_fast{3, ranges, update<Fast>, update<Fast>};

}  // namespace polymote::hand_written
