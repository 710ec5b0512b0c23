// The GLSL functions that translated kernels call, from the files of library/.
#pragma once

#include <string>
#include <string_view>

namespace polymote::codegen::glsl {

/// The helpers that the code calls, directly or not, each before its callers.
std::string helpers_for(std::string_view code);

}  // namespace polymote::codegen::glsl
