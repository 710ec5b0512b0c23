// The maths functions that every language and tier share.
#pragma once

#include <cstdint>
#include <string_view>

/// X(name, arity, SLEEF's accuracy suffix). In float64 each is `Sleef_cinz_<name>d<width>_<suffix>`: that family gives
/// the same bits at every vector width, on every processor. Sine and cosine trade 3.5 ulp for twice the speed.
/// Changing a row changes users' results.
#define POLYMOTE_MATHS(X) \
  X(sin, 1, u35)          \
  X(cos, 1, u35)          \
  X(tan, 1, u10)          \
  X(asin, 1, u10)         \
  X(acos, 1, u10)         \
  X(atan, 1, u10)         \
  X(atan2, 2, u10)        \
  X(sinh, 1, u10)         \
  X(cosh, 1, u10)         \
  X(tanh, 1, u10)         \
  X(exp, 1, u10)          \
  X(log, 1, u10)          \
  X(log2, 1, u10)         \
  X(log10, 1, u10)        \
  X(pow, 2, u10)          \
  X(cbrt, 1, u10)         \
  X(hypot, 2, u05)

namespace polymote {

enum class Maths : uint8_t {
#define POLYMOTE_ENUMERATE(name, arity, accuracy) name,
  POLYMOTE_MATHS(POLYMOTE_ENUMERATE)
#undef POLYMOTE_ENUMERATE
  /// The C library's pow, lane by lane, which is what the runtimes' own power operators call.
  c_pow,
};

std::string_view name_of(Maths function);

/// The float64 result that every back end must match. `y` is ignored by functions of one argument. In float32 a back
/// end may approximate, within a few ulp.
double compute(Maths function, double x, double y = 0);

}  // namespace polymote
