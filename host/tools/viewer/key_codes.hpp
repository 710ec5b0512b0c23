// GLFW's key codes as the keys that behaviours name.
#pragma once

#include <set>

#include "tools/scene/input/keyboard.hpp"

namespace polymote::viewer {

/// A letter or digit is the key in that place on a US keyboard, so that "w", "a", "s" and "d" stay together.
std::optional<Key> key_of(int code);

/// For shortcuts: the code of the character that the current layout puts on this key. A key with no ASCII character, as
/// in a Cyrillic layout, keeps its own code.
int code_in_layout(int code);

/// There are two shift keys, and "shift" is down while either is.
class GameKeys {
 public:
  /// The key that has gone down or up with this one, if any has.
  std::optional<Key> change(int code, bool down);

 private:
  std::set<int> down_;
};

}  // namespace polymote::viewer
