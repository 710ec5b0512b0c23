#include "common/maths/functions.hpp"

#include <sleef.h>

#include <array>
#include <cmath>

#ifdef __SSE2__
// SLEEF's plain C rounds some halves the other way, so its cos(-0x1p-51) is not that of the vector forms.
#define POLYMOTE_ARGUMENTS_1 (_mm_set1_pd(x))
#define POLYMOTE_ARGUMENTS_2 (_mm_set1_pd(x), _mm_set1_pd(y))
#define POLYMOTE_SLEEF(name, accuracy, arguments) _mm_cvtsd_f64(Sleef_cinz_##name##d2_##accuracy##sse2 arguments)
#else
#define POLYMOTE_ARGUMENTS_1 (x)
#define POLYMOTE_ARGUMENTS_2 (x, y)
#define POLYMOTE_SLEEF(name, accuracy, arguments) Sleef_cinz_##name##d1_##accuracy##purec arguments
#endif

namespace polymote {

std::string_view name_of(Maths function) {
#define POLYMOTE_NAME(name, arity, accuracy) #name,
  constexpr std::array names{POLYMOTE_MATHS(POLYMOTE_NAME) "c_pow"};
#undef POLYMOTE_NAME
  return names.at(static_cast<size_t>(function));
}

double compute(Maths function, double x, double y) {
  switch (function) {
#define POLYMOTE_CALL(name, arity, accuracy) \
  case Maths::name: return POLYMOTE_SLEEF(name, accuracy, POLYMOTE_ARGUMENTS_##arity);
    POLYMOTE_MATHS(POLYMOTE_CALL)
#undef POLYMOTE_CALL
    case Maths::c_pow: break;
  }
  return std::pow(x, y);
}

}  // namespace polymote
