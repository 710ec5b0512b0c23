// The parts of AngelScript that the plugin calls and that no installed header declares. If a release of the library
// changes one, the plugin fails to link.
#pragma once

#include "vm/runtime.hpp"

#pragma GCC visibility push(hidden)
namespace AngelScript {

class asCThreadLocalData;
asCThreadLocalData* asPushActiveContext(asIScriptContext* context);
void asPopActiveContext(asCThreadLocalData* thread, asIScriptContext* context);

/// The class behind asIScriptObject.
class asCScriptObject {
 public:
  void CallDestructor();
};

}  // namespace AngelScript
#pragma GCC visibility pop
