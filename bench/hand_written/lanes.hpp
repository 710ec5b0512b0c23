// Several AVX2 registers used as one number, so that the instructions of independent rows alternate.
#pragma once

#include <immintrin.h>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace polymote::hand_written {

template <class Number, size_t registers>
struct Lanes {
  static constexpr bool is_exact = std::is_same_v<Number, double>;
  static constexpr size_t width = 32 / sizeof(Number);
  static constexpr size_t rows = registers * width;
  using Register [[gnu::vector_size(32)]] = Number;

  Register part[registers];

  /// The result of `function` for each register of the arguments.
  template <class Function, class... Arguments>
  [[gnu::always_inline]] static Lanes each(Function function, const Arguments&... arguments) {
    Lanes result;
#pragma GCC unroll 8
    for (size_t i = 0; i < registers; ++i) result.part[i] = function(arguments.part[i]...);
    return result;
  }

  Lanes() = default;
  Lanes(double value) {
    *this = each([&] { return static_cast<Number>(value) - Register{}; });
  }

  static Lanes load(const float* column) {
    return each([&] {
      const float* const first = std::exchange(column, column + width);
      if constexpr (is_exact)
        return _mm256_cvtps_pd(_mm_loadu_ps(first));
      else
        return _mm256_loadu_ps(first);
    });
  }

  /// One time for all rows, or this row's and the following ones'.
  static Lanes times(double all, size_t /*row*/) { return all; }
  static Lanes times(const double* column, size_t row) {
    return each([&] {
      const double* const first = column + std::exchange(row, row + width);
      if constexpr (is_exact)
        return _mm256_loadu_pd(first);
      else
        return _mm256_set_m128(_mm256_cvtpd_ps(_mm256_loadu_pd(first + 4)), _mm256_cvtpd_ps(_mm256_loadu_pd(first)));
    });
  }

  void store(float* column) const {
#pragma GCC unroll 8
    for (size_t i = 0; i < registers; ++i) {
      if constexpr (is_exact)
        _mm_storeu_ps(column + i * width, _mm256_cvtpd_ps(part[i]));
      else
        _mm256_storeu_ps(column + i * width, part[i]);
    }
  }

  friend Lanes operator+(Lanes a, Lanes b) {
    return each([](auto x, auto y) { return x + y; }, a, b);
  }
  friend Lanes operator-(Lanes a, Lanes b) {
    return each([](auto x, auto y) { return x - y; }, a, b);
  }
  friend Lanes operator*(Lanes a, Lanes b) {
    return each([](auto x, auto y) { return x * y; }, a, b);
  }
  friend Lanes operator/(Lanes a, Lanes b) {
    return each([](auto x, auto y) { return x / y; }, a, b);
  }
  friend Lanes operator<(Lanes a, Lanes b) {
    return each([](auto x, auto y) { return Register(x < y); }, a, b);
  }
  friend Lanes operator&(Lanes a, Lanes b) {
    return each([](auto x, auto y) { return Register(__m256i(x) & __m256i(y)); }, a, b);
  }

  friend Lanes select(Lanes mask, Lanes if_set, Lanes if_clear) {
    return each([](auto m, auto x, auto y) { return Register(_mm256_blendv_ps(__m256(y), __m256(x), __m256(m))); },
                mask, if_set, if_clear);
  }

  /// a * b + c, with one rounding where that is allowed.
  friend Lanes multiply_add(Lanes a, Lanes b, Lanes c) {
    if constexpr (is_exact)
      return a * b + c;
    else
      return each([](auto x, auto y, auto z) { return _mm256_fmadd_ps(x, y, z); }, a, b, c);
  }
};

}  // namespace polymote::hand_written
