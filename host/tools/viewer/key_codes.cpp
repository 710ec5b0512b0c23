#include "tools/viewer/key_codes.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstring>

namespace polymote::viewer {
namespace {

std::string name_of(int code) {
  if (code >= GLFW_KEY_A && code <= GLFW_KEY_Z) return {static_cast<char>('a' + code - GLFW_KEY_A)};
  if (code >= GLFW_KEY_0 && code <= GLFW_KEY_9) return std::to_string(code - GLFW_KEY_0);
  if (code >= GLFW_KEY_F1 && code <= GLFW_KEY_F12) return 'f' + std::to_string(code - GLFW_KEY_F1 + 1);
  switch (code) {
    case GLFW_KEY_UP: return "up";
    case GLFW_KEY_DOWN: return "down";
    case GLFW_KEY_LEFT: return "left";
    case GLFW_KEY_RIGHT: return "right";
    case GLFW_KEY_SPACE: return "space";
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return "enter";
    case GLFW_KEY_TAB: return "tab";
    case GLFW_KEY_LEFT_SHIFT:
    case GLFW_KEY_RIGHT_SHIFT: return "shift";
    case GLFW_KEY_LEFT_CONTROL:
    case GLFW_KEY_RIGHT_CONTROL: return "ctrl";
    case GLFW_KEY_LEFT_ALT:
    case GLFW_KEY_RIGHT_ALT: return "alt";
    case GLFW_KEY_BACKSPACE: return "backspace";
    case GLFW_KEY_ESCAPE: return "escape";
    case GLFW_KEY_INSERT: return "insert";
    case GLFW_KEY_DELETE: return "delete";
    case GLFW_KEY_HOME: return "home";
    case GLFW_KEY_END: return "end";
    case GLFW_KEY_PAGE_UP: return "page_up";
    case GLFW_KEY_PAGE_DOWN: return "page_down";
    default: return {};
  }
}

}  // namespace

std::optional<Key> key_of(int code) { return key_named(name_of(code)); }

int code_in_layout(int code) {
  const bool prints = code > GLFW_KEY_SPACE && code <= GLFW_KEY_WORLD_2;
  const char* const name = prints ? glfwGetKeyName(code, 0) : nullptr;
  if (name == nullptr || std::strlen(name) != 1) return code;
  // GLFW's codes for characters are ASCII's, with capital letters.
  return *name >= 'a' && *name <= 'z' ? GLFW_KEY_A + (*name - 'a') : *name;
}

std::optional<Key> GameKeys::change(int code, bool down) {
  const std::optional<Key> key = key_of(code);
  const bool changed = down ? down_.insert(code).second : down_.erase(code) > 0;
  const auto is_twin = [&](int other) { return other != code && key_of(other) == key; };
  return changed && std::none_of(down_.begin(), down_.end(), is_twin) ? key : std::nullopt;
}

}  // namespace polymote::viewer
