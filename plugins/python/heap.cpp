#include "heap.hpp"

#include <Python.h>
#include <malloc.h>

#include <atomic>
#include <cstdlib>

// Python takes small objects from arenas, and all else from its raw allocator. Counting those two leaves the common
// allocations as quick as they were.
namespace polymote::python {
namespace {

constexpr ptrdiff_t mib = ptrdiff_t{1} << 20U;
constexpr ptrdiff_t cap = static_cast<ptrdiff_t>(heap_cap_mib) * mib;
constexpr ptrdiff_t margin = 16 * mib;

std::atomic<ptrdiff_t> used = 0;
std::atomic<int> reserves = 0;
/// After a refusal there is a margin, in which Python builds the traceback. It goes once the heap has shrunk.
std::atomic<bool> strained = false;
PyObjectArenaAllocator plain_arenas;

ptrdiff_t size_of(void* block) { return static_cast<ptrdiff_t>(malloc_usable_size(block)); }

bool fits(size_t size, ptrdiff_t freed = 0) {
  const ptrdiff_t kept = used.load(std::memory_order_relaxed) - freed;
  if (strained.load(std::memory_order_relaxed) && kept < cap - margin) strained = false;
  const ptrdiff_t room = cap - kept + (strained ? margin : 0) + (reserves > 0 ? 2 * margin : 0);
  return size <= static_cast<size_t>(freed) || (room > 0 && size <= static_cast<size_t>(room));
}

void* refuse() {
  strained = true;
  return nullptr;
}

void* counted(void* block, ptrdiff_t freed = 0) {
  if (block != nullptr) used.fetch_add(size_of(block) - freed, std::memory_order_relaxed);
  return block;
}

// Python wants a block even for no bytes.
size_t at_least_one(size_t size) { return size == 0 ? 1 : size; }

// NOLINTBEGIN(*-no-malloc)
void* allocate(void* /*self*/, size_t size) { return fits(size) ? counted(std::malloc(at_least_one(size))) : refuse(); }

void* allocate_zeroed(void* /*self*/, size_t count, size_t size) {
  return fits(count * size) ? counted(std::calloc(at_least_one(count * size), 1)) : refuse();
}

void* reallocate(void* /*self*/, void* block, size_t size) {
  const ptrdiff_t before = size_of(block);
  return fits(size, before) ? counted(std::realloc(block, at_least_one(size)), before) : refuse();
}

void release(void* /*self*/, void* block) {
  used.fetch_sub(size_of(block), std::memory_order_relaxed);
  std::free(block);
}
// NOLINTEND(*-no-malloc)

// Without an arena Python turns to the raw allocator, so the refusal that counts is that one's.
void* allocate_arena(void* /*self*/, size_t size) {
  void* const arena = fits(size) ? plain_arenas.alloc(plain_arenas.ctx, size) : nullptr;
  if (arena != nullptr) used += static_cast<ptrdiff_t>(size);
  return arena;
}

void release_arena(void* /*self*/, void* arena, size_t size) {
  used -= static_cast<ptrdiff_t>(size);
  plain_arenas.free(plain_arenas.ctx, arena, size);
}

}  // namespace

void cap_heap(bool objects_use_malloc) {
  PyMemAllocatorEx blocks{nullptr, allocate, allocate_zeroed, reallocate, release};
  PyMem_SetAllocator(PYMEM_DOMAIN_RAW, &blocks);
  if (objects_use_malloc) {
    PyMem_SetAllocator(PYMEM_DOMAIN_MEM, &blocks);
    PyMem_SetAllocator(PYMEM_DOMAIN_OBJ, &blocks);
  }
  PyObject_GetArenaAllocator(&plain_arenas);
  PyObjectArenaAllocator arenas{nullptr, allocate_arena, release_arena};
  PyObject_SetArenaAllocator(&arenas);
}

HeapReserve::HeapReserve() { ++reserves; }
HeapReserve::~HeapReserve() { --reserves; }

}  // namespace polymote::python
