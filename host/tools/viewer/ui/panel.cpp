#include "tools/viewer/ui/panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/text/text.hpp"
#include "tools/viewer/ui/script_sections.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr float width_ems = 24;
constexpr float least_picture_ems = 28;

constexpr std::array<std::pair<std::string_view, std::string_view>, 11> controls{{
    {"Drag", "Orbit"},
    {"Right drag", "Pan"},
    {"Wheel", "Zoom"},
    {"F1", "Hide or show the panel"},
    {"F2", "Save"},
    {"F3", "Reset the camera"},
    {"F5", "Restart"},
    {"F6", "Pause or play"},
    {"F7", "Step"},
    {"F12", "Screenshot; Shift adds the panel"},
    {"Ctrl+click", "Type into a slider"},
}};

void show_name(Session& session) {
  const std::filesystem::path& file = session.scene().description().file;
  ImGui::PushFont(font(Font::heading));
  wrapped_text(printable(file.stem().string()));
  ImGui::PopFont();
  tooltip(file.string());
}

void show_commands(const Panel& panel, Requests& requests) {
  const float width = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  ImGui::SetNextItemWidth(width);
  if (ImGui::BeginCombo("##open", "Open", ImGuiComboFlags_HeightLarge)) {
    for (const std::string& name : panel.bundled) {
      if (ImGui::Selectable(name.c_str())) requests.open = name;
    }
    ImGui::Separator();
    text("Or drop a file on the window", color::muted);
    ImGui::EndCombo();
  }

  ImGui::SameLine();
  const bool unsaved = panel.session.has_unsaved();
  ImGui::BeginDisabled(!unsaved);
  ImGui::PushStyleColor(ImGuiCol_Button, unsaved ? color::chosen : ImGui::GetColorU32(ImGuiCol_FrameBg));
  requests.save |= ImGui::Button("Save", {width, 0});
  ImGui::PopStyleColor();
  ImGui::EndDisabled();
  tooltip("Write the sliders to the effect file (F2)");

  ImGui::SameLine();
  if (ImGui::Button("Screenshot", {width, 0})) requests.screenshot = Requests::Screenshot::picture;
  tooltip("Save the picture as a PNG in the current folder (F12)");
}

void show_totals(const Panel& panel) {
  const History& steps = panel.profiler.step_milliseconds();
  ImGui::Spacing();
  text(fmt::format("{} particle{}", grouped(panel.profiler.alive()), panel.profiler.alive() == 1 ? "" : "s"));
  text_at_right(duration_text(steps.back()) + " a step", color::text);
  graph(steps, {ImGui::GetContentRegionAvail().x, ems(2.2F)}, color::accent);
  tooltip(fmt::format("The time of a whole step, lately at most {}",
                      duration_text(*std::max_element(steps.begin(), steps.end()))));
  if (panel.transport.paused) return text("Paused", color::muted);
  text(fmt::format("{:.0f} frames a second", panel.frame_rate), color::muted);
  if (const auto speed = panel.transport.slowed_to())
    text_at_right(fmt::format("slowed to {:.2f}×", *speed), color::warning);
}

void show_view(CameraControl& camera) {
  if (!section("##view", "camera and keys", {}, color::muted, false)) return;
  if (ImGui::Button("Reset the camera")) camera.go_home();
  if (camera.can_orbit()) {
    ImGui::SameLine();
    ImGui::Checkbox("Circle", &camera.orbiting);
  }
  for (const auto& [control, meaning] : controls) {
    text(control, color::muted);
    ImGui::SameLine(ems(6.9F));
    text(meaning);
  }
}

}  // namespace

Answer ask_about_unsaved(bool first) {
  if (first) ImGui::OpenPopup("unsaved");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal("unsaved", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize))
    return Answer::cancel;
  text("Some sliders have not been saved.");
  ImGui::Spacing();
  Answer answer = Answer::none_yet;
  if (ImGui::Button("Save", {ems(6), 0})) answer = Answer::save;
  ImGui::SameLine();
  if (ImGui::Button("Discard", {ems(6), 0})) answer = Answer::discard;
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {ems(6), 0})) answer = Answer::cancel;
  if (answer != Answer::none_yet) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

float Panel::width_in(ImVec2 window) { return window.x < ems(width_ems + least_picture_ems) ? 0 : ems(width_ems); }

void Panel::show(ImVec2 window, Requests& requests) const {
  const float width = width_in(window);
  ImGui::SetNextWindowPos({window.x - width, 0});
  ImGui::SetNextWindowSize({width, window.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  // Outside a text field Tab is the scene's, and must not open one.
  ImGui::Begin("panel", nullptr, fixed_window | (ImGui::GetIO().WantTextInput ? 0 : ImGuiWindowFlags_NoNavInputs));
  ImGui::PopStyleVar();

  show_name(session);
  show_commands(*this, requests);
  show_totals(*this);
  show_behaviours(session);
  int index = 0;
  for (const SceneEffect& effect : session.scene().description().effects) {
    ImGui::PushID(index++);
    show_effect(session, effect, profiler, transport.paused);
    ImGui::PopID();
  }
  show_view(camera);
  ImGui::End();
}

}  // namespace polymote::viewer
