// What a rewritten script uses: see rewriter.hpp.
#pragma once

#include "runtime.hpp"

namespace polymote::angelscript {

inline constexpr const char* marker_type = "polymote_marker_type";
inline constexpr const char* marker_value = "polymote_marker_type::polymote_marker_value";

/// With the position of an `&out` parameter, this names the parameter for its argument's value before the call.
inline constexpr const char* old_value_prefix = "polymote_was_";
/// The last parameter of a dictionary's `get` that gives zero if it fails, for an argument that cannot be read twice.
inline constexpr const char* no_old_value = "polymote_zero";

void register_rewriting_library(asIScriptEngine& engine);

}  // namespace polymote::angelscript
