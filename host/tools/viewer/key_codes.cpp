#include "tools/viewer/key_codes.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "common/text/text.hpp"

namespace polymote::viewer {

std::optional<Key> key_of(int code) {
  // In the order of `key_names`.
  constexpr std::array named{GLFW_KEY_UP,           GLFW_KEY_DOWN,     GLFW_KEY_LEFT,      GLFW_KEY_RIGHT,
                             GLFW_KEY_SPACE,        GLFW_KEY_ENTER,    GLFW_KEY_TAB,       GLFW_KEY_LEFT_SHIFT,
                             GLFW_KEY_LEFT_CONTROL, GLFW_KEY_LEFT_ALT, GLFW_KEY_BACKSPACE, GLFW_KEY_ESCAPE,
                             GLFW_KEY_INSERT,       GLFW_KEY_DELETE,   GLFW_KEY_HOME,      GLFW_KEY_END,
                             GLFW_KEY_PAGE_UP,      GLFW_KEY_PAGE_DOWN};
  if (code == GLFW_KEY_KP_ENTER) code = GLFW_KEY_ENTER;
  if (code >= GLFW_KEY_RIGHT_SHIFT && code <= GLFW_KEY_RIGHT_ALT) code += GLFW_KEY_LEFT_SHIFT - GLFW_KEY_RIGHT_SHIFT;
  if (const auto* found = std::ranges::find(named, code); found != named.end()) return Key(found - named.begin());
  if (code >= GLFW_KEY_F1 && code <= GLFW_KEY_F12) return key_named('f' + std::to_string(code - GLFW_KEY_F1 + 1));
  // GLFW's codes for characters are ASCII's, with capital letters.
  return code <= GLFW_KEY_Z ? key_named(lower_case(std::string(1, static_cast<char>(code)))) : std::nullopt;
}

int code_in_layout(int code) {
  const bool prints = code > GLFW_KEY_SPACE && code <= GLFW_KEY_WORLD_2;
  const char* const name = prints ? glfwGetKeyName(code, 0) : nullptr;
  if (name == nullptr || std::strlen(name) != 1) return code;
  return *name >= 'a' && *name <= 'z' ? GLFW_KEY_A + (*name - 'a') : *name;
}

std::optional<Key> GameKeys::change(int code, bool down) {
  const std::optional<Key> key = key_of(code);
  const bool changed = down ? down_.insert(code).second : down_.erase(code) > 0;
  const auto is_twin = [&](int other) { return other != code && key_of(other) == key; };
  return changed && std::none_of(down_.begin(), down_.end(), is_twin) ? key : std::nullopt;
}

}  // namespace polymote::viewer
