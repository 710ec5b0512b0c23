// The textures that are made by code.
#pragma once

#include "runtime/asset/images/texels.hpp"
#include "runtime/asset/texture_source.hpp"

namespace polymote::images {

/// White or grey, for a particle's colour to tint, and clear along all four edges. Always the same.
Texels built_in_texels(BuiltInTexture texture, TexelForm form = {});

}  // namespace polymote::images
