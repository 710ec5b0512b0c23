// AngelScript's interface, and owners for its reference-counted objects.
#pragma once

#include <angelscript.h>

#include <memory>

namespace polymote::angelscript {

using namespace AngelScript;  // its own macros expect these names to be in scope

struct Release {
  void operator()(asIScriptEngine* engine) const { engine->ShutDownAndRelease(); }
  void operator()(asIScriptContext* context) const { context->Release(); }
  void operator()(asIScriptFunction* function) const { function->Release(); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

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

}  // namespace polymote::angelscript
