// What standard C++ lacks for the processor: prefetching, its features, and `alloca`.
#pragma once

#include <alloca.h>

namespace polymote {

inline void prefetch_for_write(const void* address) { __builtin_prefetch(address, 1); }

#ifdef __x86_64__
inline bool has_avx2_and_fma() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
#endif

}  // namespace polymote
