// The bar of buttons, scrubber, loop range and speed at the foot of the picture.
#pragma once

#include "tools/viewer/transport.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

/// Returns the height of the picture that is above it.
float show_transport_bar(Transport& transport, ImVec2 picture);

}  // namespace polymote::viewer
