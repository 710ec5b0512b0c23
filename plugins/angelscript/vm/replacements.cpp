// Replaces two members of AngelScript's static library, as_atomic.o and as_gc.o. The linker takes a member only for a
// symbol that is still missing, so if a release adds one to either, the plugin fails to link.
#include <atomic>

#include "vm/limiter.hpp"
#include "vm/runtime.hpp"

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
  polymote::angelscript::Limiter::running().collector().add(object, *reinterpret_cast<asITypeInfo*>(type));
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
