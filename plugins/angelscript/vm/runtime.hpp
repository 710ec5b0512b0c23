// AngelScript's interface, and owners for its reference-counted objects.
#pragma once

#include <angelscript.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <polymote/script_engine.hpp>
#include <string>

namespace polymote::angelscript {

using namespace AngelScript;  // its own macros expect these names to be in scope

struct Release {
  void operator()(asIScriptEngine* engine) const { engine->ShutDownAndRelease(); }
  void operator()(asIScriptContext* context) const { context->Release(); }
  void operator()(asIScriptFunction* function) const { function->Release(); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

/// For the result of registering something. Throws ScriptError.
inline int checked(int status, const std::string& declaration) {
  if (status < 0) throw ScriptError("AngelScript cannot declare '" + declaration + "'; choose another name");
  return status;
}

/// AngelScript aligns variables and members to four bytes only.
template <class T>
T read(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

/// The file that a function is written in, or null.
inline const char* file_of(const asIScriptFunction& function) {
#if ANGELSCRIPT_VERSION >= 23800
  const char* file = nullptr;
  function.GetDeclaredAt(&file, nullptr, nullptr);
  return file;
#else
  return function.GetScriptSectionName();
#endif
}

inline int string_type_of(const asIScriptEngine& engine) { return engine.GetTypeInfoByName("string")->GetTypeId(); }

/// A function's parameter.
struct Parameter {
  int type = asTYPEID_VOID;
  asDWORD reference = asTM_NONE;  // or asTM_INREF, asTM_OUTREF, asTM_INOUTREF
};

inline Parameter parameter_of(const asIScriptFunction& function, asUINT index) {
  Parameter parameter;
  function.GetParam(index, &parameter.type, &parameter.reference);
  parameter.reference &= asTM_INOUTREF;
  return parameter;
}

inline bool is_handle(int type) { return (type & asTYPEID_OBJHANDLE) != 0; }
/// Numbers, booleans and enums.
inline bool is_primitive(int type) { return (type & asTYPEID_MASK_OBJECT) == 0; }
inline bool is_enum(int type) { return is_primitive(type) && type > asTYPEID_DOUBLE; }
/// An object itself, and not a handle to one.
inline bool is_object(int type) { return !is_primitive(type) && !is_handle(type); }
inline int without_handle(int type) { return type & ~(asTYPEID_OBJHANDLE | asTYPEID_HANDLETOCONST); }

/// Calls `visit` with a zero of the C++ type that holds a primitive.
template <class Visit>
auto with_number_type(int type, Visit visit) {
  switch (type) {
    case asTYPEID_INT8: return visit(int8_t{});
    case asTYPEID_INT16: return visit(int16_t{});
    case asTYPEID_INT64: return visit(int64_t{});
    case asTYPEID_BOOL:
    case asTYPEID_UINT8: return visit(uint8_t{});
    case asTYPEID_UINT16: return visit(uint16_t{});
    case asTYPEID_UINT32: return visit(uint32_t{});
    case asTYPEID_UINT64: return visit(uint64_t{});
    case asTYPEID_FLOAT: return visit(float{});
    case asTYPEID_DOUBLE: return visit(double{});
    default: return visit(int32_t{});
  }
}

/// A class's own or an inherited one.
inline bool has_destructor(const asITypeInfo& type) {
  for (asUINT i = 0; i < type.GetBehaviourCount(); ++i) {
    asEBehaviours behaviour = asBEHAVE_MAX;
    type.GetBehaviourByIndex(i, &behaviour);
    if (behaviour == asBEHAVE_DESTRUCT) return true;
  }
  return type.GetBaseType() != nullptr && has_destructor(*type.GetBaseType());
}

}  // namespace polymote::angelscript
