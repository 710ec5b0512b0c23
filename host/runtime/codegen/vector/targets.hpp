// Chooses Highway's targets. Include this before Highway.
#pragma once

// Each target compiles every operation again, and SSE4, AVX2 and plain C++ cover x86-64. Wider targets have lower bits.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX2 - 1))

// The targets below are not exact, so plain scalar code takes their place.
// SSE2, which older versions do not name, loses the sign of a zero when it rounds.
#define HWY_BROKEN_TARGETS (1LL << 14)
// The emulated vectors give 0 for 0 / 0, and no infinity when a float32 overflows.
#define HWY_BROKEN_EMU128 1
