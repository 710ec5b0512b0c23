// Copies a developed frame into memory.
#pragma once

#include "render/gl.hpp"
#include "render/shot.hpp"

namespace polymote::render {

Image read_back(const gl::Target& developed, Backdrop backdrop);

}  // namespace polymote::render
