// The textures that are made by code.
#pragma once

#include "gl/texels.hpp"
#include "runtime/asset/texture_source.hpp"

namespace polymote::render {

/// White or grey, for a particle's colour to tint, and clear along all four edges. Always the same.
Texels paint(BuiltInTexture texture);

}  // namespace polymote::render
