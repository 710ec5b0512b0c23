// Registers `array<T>`.
#include <algorithm>
#include <cstdint>
#include <span>

#include "add_ons/add_ons.hpp"
#include "vm/limiter.hpp"

namespace polymote::angelscript {
namespace {

constexpr asPWORD add_on_cache = 1000;  // the user data that the add-on keeps with each type of array

bool can_be_made(const asITypeInfo& type) {
  for (asUINT i = 0; i < type.GetFactoryCount(); ++i) {
    if (type.GetFactoryByIndex(i)->GetParamCount() == 0) return true;
  }
  return (type.GetFlags() & asOBJ_VALUE) != 0;
}

/// Says whether there can be arrays of this type, and whether they can never be part of a cycle.
bool accept_type(asITypeInfo* array, bool& acyclic) {
  const int id = array->GetSubTypeId();
  acyclic = is_primitive(id);
  if (acyclic) return id != asTYPEID_VOID;

  const asITypeInfo& element = *array->GetEngine()->GetTypeInfoById(id);
  if (is_object(id) && !can_be_made(element)) {
    array->GetEngine()->WriteMessage("array", 0, 0, asMSGTYPE_ERROR, "The subtype has no default factory");
    return false;
  }
  const auto has = [&](auto flag) { return (element.GetFlags() & flag) != 0; };
  const bool may_be_derived = is_handle(id) && has(asOBJ_SCRIPT_OBJECT) && !has(asOBJ_NOINHERIT);
  acyclic = !has(asOBJ_GC) && !may_be_derived;
  return true;
}

/// Strings are made without running any script code, where the memory cap would be checked.
void resize(CScriptArray& array, asUINT length) {
  const bool adds_objects = is_object(array.GetElementTypeId()) && length > array.GetSize();
  const size_t each = adds_objects ? array.GetArrayObjectType()->GetSubType()->GetSize() : 0;
  if (each == 0 || Limiter::running().make_room(each * (length - array.GetSize()))) array.Resize(length);
}

/// The add-on's constructors crash if their allocation fails, and its Resize does not.
CScriptArray* make_sized(asITypeInfo* type, asUINT length) {
  if (length < Limiter::small_block / sizeof(double) / 2) return CScriptArray::Create(type, length);
  CScriptArray* array = CScriptArray::Create(type);
  resize(*array, length);
  return array;
}

CScriptArray* make_filled(asITypeInfo* type, asUINT length, void* value) {
  CScriptArray* array = make_sized(type, length);
  const Limiter& limiter = Limiter::running();
  for (asUINT i = 0; i < array->GetSize() && !limiter.is_stopped(); ++i) array->SetValue(i, value);
  return array;
}

/// A class can hold an array of itself, so this recurses.
CScriptArray& assign(CScriptArray& array, const CScriptArray& other) {
  Limiter& limiter = Limiter::running();
  return limiter.check_stack() && limiter.make_room(0) ? array = other : array;
}

/// The add-on grows by one element, so filling an array would take quadratic time.
void insert_at(CScriptArray& array, asUINT index, void* value) {
  const void* before = array.GetBuffer();
  array.InsertAt(index, value);
  if (array.GetBuffer() != before) array.Reserve(array.GetSize() + array.GetSize() / 8);
}

void insert_last(CScriptArray& array, void* value) { insert_at(array, array.GetSize(), value); }

/// The add-on's `start + count` overflows for a count of -1.
void remove_range(CScriptArray& array, asUINT start, asUINT count) {
  array.RemoveRange(start, start > array.GetSize() ? count : std::min(count, array.GetSize() - start));
}

template <bool ascending>
void sort_part(CScriptArray& array, asUINT start, asUINT count) {
  sort_array(array, start, count, ascending);
}

template <bool ascending>
void sort_all(CScriptArray& array) {
  sort_array(array, 0, array.GetSize(), ascending);
}

// The add-on compares only the low half of a 64-bit integer.
bool has_long_integers(const CScriptArray& array) {
  return array.GetElementTypeId() == asTYPEID_INT64 || array.GetElementTypeId() == asTYPEID_UINT64;
}

std::span<const int64_t> long_integers(CScriptArray& array) {
  return {static_cast<const int64_t*>(array.GetBuffer()), array.GetSize()};
}

int find_from(CScriptArray& array, asUINT start, void* value) {
  if (!has_long_integers(array)) return array.Find(start, value);
  const std::span all = long_integers(array);
  const auto found = std::find(all.begin() + std::min(start, array.GetSize()), all.end(), read<int64_t>(value));
  return found == all.end() ? -1 : static_cast<int>(found - all.begin());
}

int find_first(CScriptArray& array, void* value) { return find_from(array, 0, value); }

bool equals(CScriptArray& array, CScriptArray& other) {
  return has_long_integers(array) ? std::ranges::equal(long_integers(array), long_integers(other)) : array == other;
}

void register_behaviours(asIScriptEngine& engine) {
  const auto global = [&](asEBehaviours behaviour, const char* declaration, const asSFuncPtr& function) {
    checked(engine.RegisterObjectBehaviour("array<T>", behaviour, declaration, function, asCALL_CDECL), declaration);
  };
  global(asBEHAVE_TEMPLATE_CALLBACK, "bool f(int&in, bool&out)", asFUNCTION(accept_type));
  global(asBEHAVE_FACTORY, "array<T>@ f(int&in)", asFUNCTIONPR(CScriptArray::Create, (asITypeInfo*), CScriptArray*));
  global(asBEHAVE_FACTORY, "array<T>@ f(int&in, uint length) explicit", asFUNCTION(make_sized));
  global(asBEHAVE_FACTORY, "array<T>@ f(int&in, uint length, const T&in value)", asFUNCTION(make_filled));
  global(asBEHAVE_LIST_FACTORY, "array<T>@ f(int&in type, int&in list) {repeat T}",
         asFUNCTIONPR(CScriptArray::Create, (asITypeInfo*, void*), CScriptArray*));

  const auto member = [&](asEBehaviours behaviour, const char* declaration, const asSFuncPtr& function) {
    checked(engine.RegisterObjectBehaviour("array<T>", behaviour, declaration, function, asCALL_THISCALL), declaration);
  };
  member(asBEHAVE_ADDREF, "void f()", asMETHOD(CScriptArray, AddRef));
  member(asBEHAVE_RELEASE, "void f()", asMETHOD(CScriptArray, Release));
  // The engine requires the rest, though the Collector does not use them.
  member(asBEHAVE_GETREFCOUNT, "int f()", asMETHOD(CScriptArray, GetRefCount));
  member(asBEHAVE_SETGCFLAG, "void f()", asMETHOD(CScriptArray, SetFlag));
  member(asBEHAVE_GETGCFLAG, "bool f()", asMETHOD(CScriptArray, GetFlag));
  member(asBEHAVE_ENUMREFS, "void f(int&in)", asMETHOD(CScriptArray, EnumReferences));
  member(asBEHAVE_RELEASEREFS, "void f(int&in)", asMETHOD(CScriptArray, ReleaseAllHandles));
}

void register_methods(asIScriptEngine& engine) {
  const auto kept = [&](const char* declaration, const asSFuncPtr& method) {
    checked(engine.RegisterObjectMethod("array<T>", declaration, method, asCALL_THISCALL), declaration);
  };
  const auto replaced = [&](const char* declaration, const asSFuncPtr& function) {
    checked(engine.RegisterObjectMethod("array<T>", declaration, function, asCALL_CDECL_OBJFIRST), declaration);
  };
  kept("T& opIndex(uint index)", asMETHODPR(CScriptArray, At, (asUINT), void*));
  kept("const T& opIndex(uint index) const", asMETHODPR(CScriptArray, At, (asUINT) const, const void*));
  kept("uint length() const", asMETHOD(CScriptArray, GetSize));
  kept("bool isEmpty() const", asMETHOD(CScriptArray, IsEmpty));
  kept("void reserve(uint length)", asMETHOD(CScriptArray, Reserve));
  kept("void reverse()", asMETHOD(CScriptArray, Reverse));
  kept("void removeAt(uint index)", asMETHOD(CScriptArray, RemoveAt));
  kept("void removeLast()", asMETHOD(CScriptArray, RemoveLast));
  kept("void insertAt(uint index, const array<T>& arr)",
       asMETHODPR(CScriptArray, InsertAt, (asUINT, const CScriptArray&), void));
  engine.RegisterFuncdef("bool array<T>::less(const T&in if_handle_then_const a, const T&in if_handle_then_const b)");

  replaced("void sort(const less&in, uint startAt = 0, uint count = uint(-1))", asFUNCTION(sort_array_by));
  replaced("array<T>& opAssign(const array<T>&in)", asFUNCTION(assign));
  replaced("bool opEquals(const array<T>&in) const", asFUNCTION(equals));
  replaced("void resize(uint length)", asFUNCTION(resize));
  replaced("void insertAt(uint index, const T&in value)", asFUNCTION(insert_at));
  replaced("void insertLast(const T&in value)", asFUNCTION(insert_last));
  replaced("void removeRange(uint start, uint count)", asFUNCTION(remove_range));
  replaced("void sortAsc()", asFUNCTION(sort_all<true>));
  replaced("void sortDesc()", asFUNCTION(sort_all<false>));
  replaced("void sortAsc(uint startAt, uint count)", asFUNCTION(sort_part<true>));
  replaced("void sortDesc(uint startAt, uint count)", asFUNCTION(sort_part<false>));
  replaced("int find(const T&in if_handle_then_const value) const", asFUNCTION(find_first));
  replaced("int find(uint startAt, const T&in if_handle_then_const value) const", asFUNCTION(find_from));
  // These differ in the constness of their parameter from one release to the next.
  replaced("int findByRef(const T&in if_handle_then_const value) const",
           asFunctionPtr(+[](CScriptArray& array, void* value) { return array.FindByRef(value); }));
  replaced(
      "int findByRef(uint startAt, const T&in if_handle_then_const value) const",
      asFunctionPtr(+[](CScriptArray& array, asUINT start, void* value) { return array.FindByRef(start, value); }));
}

}  // namespace

void register_arrays(asIScriptEngine& engine) {
  engine.SetTypeInfoUserDataCleanupCallback([](asITypeInfo* type) { asFreeMem(type->GetUserData(add_on_cache)); },
                                            add_on_cache);
  checked(engine.RegisterObjectType("array<class T>", 0, asOBJ_REF | asOBJ_GC | asOBJ_TEMPLATE), "array");
  register_behaviours(engine);
  register_methods(engine);
  checked(engine.RegisterDefaultArrayType("array<T>"), "array");
}

}  // namespace polymote::angelscript
