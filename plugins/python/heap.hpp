// The cap on the memory of the one interpreter that all scripts share.
#pragma once

#include <atomic>
#include <cstddef>

namespace polymote::python {

inline constexpr size_t heap_cap_mib = 1024;

/// Past the cap, Python raises MemoryError in the script that holds the most. Call it once, between pre-initialising
/// and initialising. `objects_use_malloc` says that Python's own allocator for small objects is off.
void cap_heap(bool objects_use_malloc);

/// An estimate of what one script holds: how much the heap has grown during its calls.
class HeapShare {
 public:
  /// While one lives, what this thread allocates and frees counts towards the share.
  class Scope {
   public:
    explicit Scope(HeapShare& share);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    std::atomic<ptrdiff_t>* outer_;
  };

  HeapShare();
  HeapShare(const HeapShare&) = delete;
  HeapShare& operator=(const HeapShare&) = delete;
  ~HeapShare();

 private:
  std::atomic<ptrdiff_t> bytes_ = 0;
};

/// While one lives the cap is a little higher, so that a full heap can still be reported, and its script stopped.
class HeapReserve {
 public:
  HeapReserve();
  HeapReserve(const HeapReserve&) = delete;
  HeapReserve& operator=(const HeapReserve&) = delete;
  ~HeapReserve();
};

}  // namespace polymote::python
