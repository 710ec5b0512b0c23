// GLFW's key codes as the keys that behaviours name.
#pragma once

#include "scene/keyboard.hpp"

namespace polymote::viewer {

/// A letter or digit is the key in that place on a US keyboard, so that "w", "a", "s" and "d" stay together.
std::optional<Key> key_of(int code);

}  // namespace polymote::viewer
