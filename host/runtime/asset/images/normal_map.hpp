// The normal map that a distorting material has for its texture.
#pragma once

#include "runtime/asset/images/texels.hpp"

namespace polymote::images {

/// Red and green become (1 + normal) / 2, for X to the right and Y up, times alpha. The texels are premultiplied.
/// A picture in colour is such a map already. A grey one is a height map, and its steepest slopes get a length of 1.
void make_normal_map(Texels& texels);

}  // namespace polymote::images
