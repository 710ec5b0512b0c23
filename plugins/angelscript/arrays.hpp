// Registers the array add-on, with safe versions of the methods that can crash or cannot be stopped.
#pragma once

#include "runtime.hpp"

namespace polymote::angelscript {

void register_arrays(asIScriptEngine& engine);

}  // namespace polymote::angelscript
