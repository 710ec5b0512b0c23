#include "viewer/gui.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/diagnostic.hpp"
#include "viewer/theme.hpp"

namespace polymote::viewer {
namespace {

using Kind = Input::Kind;

constexpr std::array<std::pair<ImGuiKey, int>, 17> editing_keys{{
    {ImGuiKey_Tab, GLFW_KEY_TAB},
    {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
    {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
    {ImGuiKey_Home, GLFW_KEY_HOME},
    {ImGuiKey_End, GLFW_KEY_END},
    {ImGuiKey_Insert, GLFW_KEY_INSERT},
    {ImGuiKey_Delete, GLFW_KEY_DELETE},
    {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
    {ImGuiKey_Enter, GLFW_KEY_ENTER},
    {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
    {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
    {ImGuiKey_A, GLFW_KEY_A},
    {ImGuiKey_C, GLFW_KEY_C},
    {ImGuiKey_V, GLFW_KEY_V},
    {ImGuiKey_X, GLFW_KEY_X},
    {ImGuiKey_Y, GLFW_KEY_Y},
    {ImGuiKey_Z, GLFW_KEY_Z},
}};

/// Whether a text field was being edited in the last frame.
bool is_typing() { return ImGui::GetCurrentContext()->WantTextInputNextFrame == 1; }

bool has_popup() { return !ImGui::GetCurrentContext()->OpenPopupStack.empty(); }

/// A modifier key's own input gives the modifiers as they were before it.
void set_modifiers(const Input& input) {
  const auto held = [&](int modifier, int left, int right) {
    const bool own = input.kind == Kind::key && (input.code == left || input.code == right);
    return own ? input.down : (input.modifiers & modifier) != 0;
  };
  ImGuiIO& io = ImGui::GetIO();
  io.KeyCtrl = held(GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
  io.KeyShift = held(GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
  io.KeyAlt = held(GLFW_MOD_ALT, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
}

/// True if it is ImGui's alone. ImGui sees keys only in a text field, or a game's Tab would open one.
bool take_key(const Input& input) {
  set_modifiers(input);
  if (input.code != GLFW_KEY_UNKNOWN) ImGui::GetIO().KeysDown[input.code] = input.down && is_typing();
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
  for (const auto& [key, code] : editing_keys) io.KeyMap[key] = code;
  io.GetClipboardTextFn = [](void* /*data*/) { return glfwGetClipboardString(nullptr); };
  io.SetClipboardTextFn = [](void* /*data*/, const char* text) { glfwSetClipboardString(nullptr, text); };
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
    ImGui::DestroyContext();
    throw Error({}, "Dear ImGui cannot use this OpenGL driver");
  }
}

Gui::~Gui() {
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
        if (!take_key(input)) left.push_back(input);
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
    apply_theme(scale);
    if (std::exchange(scale_, scale) != 0) {
      ImGui_ImplOpenGL3_DestroyFontsTexture();
      ImGui_ImplOpenGL3_CreateFontsTexture();
    }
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
