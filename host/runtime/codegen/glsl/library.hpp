// The GLSL functions that translated kernels call, from the files of library/.
#pragma once

#include <string>
#include <string_view>

namespace polymote::codegen::glsl {

/// Those that the code names, and those that they name in turn, each before its users.
std::string helpers_for(std::string_view code);

}  // namespace polymote::codegen::glsl
