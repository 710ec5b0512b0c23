// What the keys of an effect file mean, in a line each, for the panel's tooltips.
#pragma once

#include <string_view>

#include "tools/session/key_path.hpp"

namespace polymote::viewer {

/// Empty for a key whose name says enough, and for one that is not known here.
std::string_view meaning_of(const KeyPath& path);

}  // namespace polymote::viewer
