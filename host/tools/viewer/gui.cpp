#include "tools/viewer/gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "common/diagnostic.hpp"
#include "tools/viewer/key_codes.hpp"
#include "tools/viewer/theme.hpp"

namespace polymote::viewer {
namespace {

using Kind = Input::Kind;

/// Whether a text field was being edited in the last frame.
bool is_typing() { return ImGui::GetCurrentContext()->WantTextInputNextFrame == 1; }

bool has_popup() { return !ImGui::GetCurrentContext()->OpenPopupStack.empty(); }

/// A modifier key's own input gives the modifiers as they were before it.
void set_modifiers(const Input& input) {
  const auto held = [&](int modifier, int left, int right) {
    const bool own = input.kind == Kind::key && (input.code == left || input.code == right);
    return own ? input.down : (input.modifiers & modifier) != 0;
  };
  const bool control = held(GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
  const bool shift = held(GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
  const bool alt = held(GLFW_MOD_ALT, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  io.AddKeyEvent(ImGuiMod_Ctrl, control);
  io.AddKeyEvent(ImGuiMod_Shift, shift);
  io.AddKeyEvent(ImGuiMod_Alt, alt);
#else
  io.KeyCtrl = control;
  io.KeyShift = shift;
  io.KeyAlt = alt;
#endif
}

/// True if it is ImGui's alone. ImGui sees keys only in a text field, or a game's Tab would open one.
bool take_key(GLFWwindow* window, const Input& input) {
  // Later back ends look a key up in the layout themselves.
  const int code = IMGUI_VERSION_NUM >= 18900 ? input.code : code_in_layout(input.code);
  if (code != GLFW_KEY_UNKNOWN) {
    ImGui_ImplGlfw_KeyCallback(window, code, 0, input.down && is_typing() ? GLFW_PRESS : GLFW_RELEASE, input.modifiers);
  }
  set_modifiers(input);  // The back end took them as they are now, and not as they were with this key.
  if (!input.down || is_typing()) return input.down;
  if (input.code != GLFW_KEY_ESCAPE || !has_popup()) return false;
  if (!input.repeat) ImGui::ClosePopupToLevel(0, true);
  return true;
}

}  // namespace

Gui::Gui(const Window& window) : window_(window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigDragClickToInputText = true;
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;  // take_input does that
#endif
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
    ImGui::DestroyContext();
    throw Error({}, "Dear ImGui cannot use this OpenGL driver");
  }
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), false);
}

Gui::~Gui() {
  ImGui_ImplGlfw_Shutdown();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

std::vector<Input> Gui::take_input() {
  ImGuiIO& io = ImGui::GetIO();
  std::vector<Input> left;
  bool moved = false;
  for (bool full = false; !full && !waiting_.empty(); waiting_.pop_front()) {
    const Input& input = waiting_.front();
    switch (input.kind) {
      case Kind::move:
        io.MousePos = {static_cast<float>(input.x), static_cast<float>(input.y)};
        moved = true;
        break;
      case Kind::button:
        if (moved) return left;
        set_modifiers(input);
        if (input.code < ImGuiMouseButton_COUNT) io.MouseDown[input.code] = input.down;
        full = true;
        break;
      case Kind::wheel: io.MouseWheel += static_cast<float>(input.y); break;
      case Kind::text: io.AddInputCharacter(static_cast<unsigned>(input.code)); break;
      case Kind::key:
        if (!take_key(window_.handle(), input)) left.push_back(input);
        full = is_typing() && !input.repeat;
        break;
      case Kind::drop:
      case Kind::close: left.push_back(input); break;
      case Kind::expose: break;
    }
  }
  return left;
}

std::vector<Input> Gui::begin_frame(double seconds_passed) {
  if (const float scale = window_.scale(); scale != scale_) {
    // The next frame makes them again, with the new fonts.
    if (std::exchange(scale_, scale) != 0) ImGui_ImplOpenGL3_DestroyDeviceObjects();
    apply_theme(scale);
  }
  std::vector<Input> left = take_input();
  ImGuiIO& io = ImGui::GetIO();
  const render::Size size = window_.size();
  io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  // Short of the delay after which a key repeats, however slow the frame.
  io.DeltaTime = static_cast<float>(std::clamp(seconds_passed, 1e-4, 0.1));
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  return left;
}

void Gui::draw() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace polymote::viewer
