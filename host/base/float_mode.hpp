// The default floating-point mode, whatever the embedding program's is.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace polymote {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing. Results depend on the first two,
/// and kernels compute with infinities and NaNs in lanes that they then discard.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#ifdef __x86_64__
  DefaultFloatMode() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatMode() { _mm_setcsr(outer_); }

 private:
  unsigned outer_ = _mm_getcsr();
#else
  DefaultFloatMode() {
    std::fegetenv(&outer_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&outer_); }

 private:
  std::fenv_t outer_{};
#endif
};

}  // namespace polymote
