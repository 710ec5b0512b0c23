// Replaces two members of AngelScript's static library, as_atomic.o and as_gc.o. The linker takes a member only for a
// symbol that is still missing, so if a release adds one to either, the plugin fails to link.
#include <atomic>
#include <locale>
#include <new>
#include <ostream>
#include <stdexcept>
#include <string>

#include "compiler_trap.hpp"
#include "guard.hpp"
#include "runtime.hpp"

namespace AngelScript {

/// A reference count. The library's own asserts that it stays under a million, and each instance of a class counts.
class asCAtomic {
 public:
  asCAtomic();
  asDWORD get() const;
  void set(asDWORD value);
  asDWORD atomicInc();
  asDWORD atomicDec();

 private:
  int value_ = 0;
};

asCAtomic::asCAtomic() = default;
asDWORD asCAtomic::get() const { return static_cast<asDWORD>(value_); }
void asCAtomic::set(asDWORD value) { value_ = static_cast<int>(value); }
asDWORD asCAtomic::atomicInc() { return static_cast<asDWORD>(asAtomicInc(value_)); }
asDWORD asCAtomic::atomicDec() { return static_cast<asDWORD>(asAtomicDec(value_)); }

int asAtomicInc(int& value) { return ++std::atomic_ref(value); }
int asAtomicDec(int& value) { return --std::atomic_ref(value); }

class asCObjectType;

/// Hands each new object to the running script's Collector. The library's own collector takes a pass over all objects
/// for each link of a chain, and runs destructors in the order of their addresses.
class asCGarbageCollector {
 public:
  asCGarbageCollector();
  ~asCGarbageCollector();
  int AddScriptObjectToGC(void* object, asCObjectType* type);
  int GarbageCollect(asDWORD flags, asUINT iterations);
  void GCEnumCallback(void* reference);
  int GetObjectInGC(asUINT index, asUINT* serial, void** object, asITypeInfo** type);
  void GetStatistics(asUINT* size, asUINT* destroyed, asUINT* detected, asUINT* young, asUINT* young_destroyed) const;
  int ReportAndReleaseUndestroyedObjects();
};

int asCGarbageCollector::AddScriptObjectToGC(void* object, asCObjectType* type) {
  polymote::angelscript::Guard::running().collector().add(object, *reinterpret_cast<asITypeInfo*>(type));
  return 0;
}

// The engine calls some of these as it shuts down, when no object is left.
asCGarbageCollector::asCGarbageCollector() = default;
asCGarbageCollector::~asCGarbageCollector() = default;
int asCGarbageCollector::GarbageCollect(asDWORD, asUINT) { return 0; }
void asCGarbageCollector::GCEnumCallback(void*) {}
int asCGarbageCollector::GetObjectInGC(asUINT, asUINT*, void**, asITypeInfo**) { return asINVALID_ARG; }
void asCGarbageCollector::GetStatistics(asUINT*, asUINT*, asUINT*, asUINT*, asUINT*) const {}
int asCGarbageCollector::ReportAndReleaseUndestroyedObjects() { return 0; }

}  // namespace AngelScript

// The linker sends the library's calls of each of these functions to its wrapper.

extern "C" [[noreturn]] void __real___assert_fail(const char* test, const char* file, unsigned line, const char* name);
extern "C" [[noreturn]] void __wrap___assert_fail(const char* test, const char* file, unsigned line, const char* name) {
  polymote::angelscript::CompilerTrap::escape();
  __real___assert_fail(test, file, line, name);
}

// std::string::resize, which would fill 4 GiB for a length of -1 before it could be stopped.
extern "C" void __real__ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6resizeEmc(std::string&, size_t, char);
extern "C" void __wrap__ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6resizeEmc(std::string& text, size_t size,
                                                                                       char filler) {
  if (size > size_t{1} << 30U) throw std::length_error("a string cannot be resized to more than 1 GiB");
  __real__ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6resizeEmc(text, size, filler);
}

// Only the dictionary calls this. A copy of one makes a new one at each level of its recursion, and the engine catches
// what that throws.
extern "C" void* __real_asAllocMem(size_t size);
extern "C" void* __wrap_asAllocMem(size_t size) {
  if (!polymote::angelscript::Guard::running().check_stack()) throw std::bad_alloc();
  return __real_asAllocMem(size);
}

// The string add-on writes numbers to new streams, which take a game's global locale: 0.5 could become "0,5". These
// stand for std::ostream's insertion of a double, a long and an unsigned long.
#define POLYMOTE_INSERT_IN_CLASSIC_LOCALE(symbol, Number)                         \
  extern "C" std::ostream& __real_##symbol(std::ostream& stream, Number number);  \
  extern "C" std::ostream& __wrap_##symbol(std::ostream& stream, Number number) { \
    stream.imbue(std::locale::classic());                                         \
    return __real_##symbol(stream, number);                                       \
  }
POLYMOTE_INSERT_IN_CLASSIC_LOCALE(_ZNSo9_M_insertIdEERSoT_, double)
POLYMOTE_INSERT_IN_CLASSIC_LOCALE(_ZNSo9_M_insertIlEERSoT_, long)
POLYMOTE_INSERT_IN_CLASSIC_LOCALE(_ZNSo9_M_insertImEERSoT_, unsigned long)
