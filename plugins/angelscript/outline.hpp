// The functions at a script's top level.
#pragma once

#include <polymote/ext/draft/outline.hpp>

#include "runtime.hpp"

namespace polymote::angelscript {

std::vector<OutlineEntry> outline_of(const asIScriptModule& module);

}  // namespace polymote::angelscript
