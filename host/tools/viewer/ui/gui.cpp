#include "tools/viewer/ui/gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <utility>

#include "common/diagnostic.hpp"
#include "tools/viewer/key_codes.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {
namespace {

/// Before 1.87, ImGui sees only which keys are down at each frame, and would miss a tap between two slow ones.
constexpr bool imgui_queues_keys = IMGUI_VERSION_NUM >= 18700;

}  // namespace

Gui::Gui(Window& window) : window_(window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
    ImGui::DestroyContext();
    throw Error({}, "Dear ImGui cannot use this OpenGL driver");
  }
  // The back end passes events on to the callbacks that it finds. One that is set later replaces the back end's.
  if (imgui_queues_keys) window.listen_to_keys();
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  if (!imgui_queues_keys) window.listen_to_keys();
}

Gui::~Gui() {
  ImGui_ImplGlfw_Shutdown();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

/// Gives the back end the keys so far, but no more than one that edits text.
void Gui::forward_keys(const std::vector<Input>& inputs) {
  std::ranges::copy_if(inputs, std::back_inserter(typed_), [](const Input& input) {
    return input.kind == Input::Kind::text || (input.kind == Input::Kind::key && input.code >= 0 && !input.repeat);
  });
  for (bool edits = false; !edits && !typed_.empty(); typed_.pop_front()) {
    const Input& input = typed_.front();
    if (input.kind == Input::Kind::text) {
      ImGui_ImplGlfw_CharCallback(window_.handle(), static_cast<unsigned>(input.code));
    } else {
      ImGui_ImplGlfw_KeyCallback(window_.handle(), code_in_layout(input.code), 0, input.down, input.modifiers);
      edits = input.code >= GLFW_KEY_ESCAPE || (input.modifiers & GLFW_MOD_CONTROL) != 0;
    }
  }
}

void Gui::begin_frame(std::vector<Input>& inputs) {
  if (!imgui_queues_keys) forward_keys(inputs);
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.DeltaTime = std::min(io.DeltaTime, 0.1F);  // short of the delay after which a key repeats, however slow the frame
  if (const float scale = window_.scale(); scale != scale_) {
    // The next line makes them again, with the new fonts.
    if (std::exchange(scale_, scale) != 0) ImGui_ImplOpenGL3_DestroyDeviceObjects();
    apply_theme(scale);
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();

  std::erase_if(inputs, [&](const Input& input) {
    if (input.kind != Input::Kind::key || !input.down) return false;
    if (io.WantTextInput) return true;
    if (input.code != GLFW_KEY_ESCAPE || !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return false;
    if (!input.repeat) ImGui::SetWindowFocus(nullptr);  // which closes every popup
    return true;
  });
}

void Gui::draw() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace polymote::viewer
