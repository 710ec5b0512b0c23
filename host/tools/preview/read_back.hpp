// Copies a developed frame into memory.
#pragma once

#include "gl/gl.hpp"
#include "tools/preview/shot.hpp"

namespace polymote::render {

Image read_back(const gl::Target& developed, Backdrop backdrop);

}  // namespace polymote::render
