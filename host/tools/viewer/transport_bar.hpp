// The bar of buttons, scrubber and speed at the foot of the picture.
#pragma once

#include "gl/image.hpp"
#include "tools/viewer/transport.hpp"

namespace polymote::viewer {

void show_transport_bar(Transport& transport, render::Size picture);

}  // namespace polymote::viewer
