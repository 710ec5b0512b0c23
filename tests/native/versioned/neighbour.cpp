// A library that an effect links to. It also changes the rounding mode as it loads, much as -ffast-math does.
#include <cfenv>

extern "C" int version_from_neighbour() { return 3; }

[[maybe_unused]] static const int changed = std::fesetround(FE_UPWARD);
