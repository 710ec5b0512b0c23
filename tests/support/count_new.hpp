// Counts this thread's calls of `new`, and so leaves out what an OpenGL driver takes from `malloc`. Only one source of
// a test program may include this.
#pragma once

#include <cstdlib>
#include <new>

inline thread_local size_t allocations = 0;

#ifndef POLYMOTE_SANITIZE
// NOLINTBEGIN(misc-definitions-in-headers)
[[gnu::noinline]] void* operator new(size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
// NOLINTEND(misc-definitions-in-headers)
#endif
