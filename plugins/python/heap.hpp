// The cap on the memory of the one interpreter that all scripts share.
#pragma once

#include <cstddef>

namespace polymote::python {

inline constexpr size_t heap_cap_mib = 1024;

/// Past the cap, Python raises MemoryError. Call it once, between pre-initialising and initialising.
/// `objects_use_malloc` says that Python's own allocator for small objects is off.
void cap_heap(bool objects_use_malloc);

/// While one lives the cap is a little higher, so that a full heap can still be reported, and its script stopped.
class HeapReserve {
 public:
  HeapReserve();
  HeapReserve(const HeapReserve&) = delete;
  HeapReserve& operator=(const HeapReserve&) = delete;
  ~HeapReserve();
};

}  // namespace polymote::python
