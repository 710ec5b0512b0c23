// Editors for a curve of numbers and for a gradient of colours, from 0 to 1.
#pragma once

#include "common/toml/setting.hpp"

namespace polymote::viewer {

/// A drag moves a point, a click elsewhere adds one, and a right click removes one. Below are the numbers of the point
/// that was touched last. Evenly spaced values keep that form until a point moves sideways. True if it has changed.
bool edit_curve(Setting& curve, Limits limits);
bool edit_gradient(Setting& gradient, bool srgb);

}  // namespace polymote::viewer
