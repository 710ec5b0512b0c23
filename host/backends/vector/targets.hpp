// Highway's targets that are not exact, so that plain scalar code takes their place. Include this before Highway.
#pragma once

// SSE2, which older versions do not name, loses the sign of a zero when it rounds.
#define HWY_BROKEN_TARGETS (1LL << 14)
// The emulated vectors give 0 for 0 / 0, and no infinity when a float32 overflows.
#define HWY_BROKEN_EMU128 1
