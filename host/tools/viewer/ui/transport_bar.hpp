// The bar of buttons, scrubber and speed at the foot of the picture.
#pragma once

#include "tools/viewer/transport.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

void show_transport_bar(Transport& transport, ImVec2 picture);

}  // namespace polymote::viewer
