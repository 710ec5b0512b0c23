// Finds the faults in image files that the decoder would pass over in silence, or spend gigabytes on.
#pragma once

#include <string_view>

#include "render/image.hpp"

namespace polymote::render {

/// What is wrong with a PNG, JPEG or TGA file whose header gives this size, as "it is cut short"; or nothing.
std::string_view find_damage(std::string_view bytes, Size size);

}  // namespace polymote::render
