// The string functions whose versions in the add-ons can crash or cannot be stopped.
#pragma once

#include <string_view>

#include "runtime.hpp"

namespace polymote::angelscript {

/// The add-on's formatFloat overruns its buffer, and cannot be left out. So scripts are respelt to use this name.
inline constexpr std::string_view format_float_name = "formatFloat_";
void register_format_float(asIScriptEngine& engine);

/// Arrays come first.
void register_split_and_join(asIScriptEngine& engine);

}  // namespace polymote::angelscript
