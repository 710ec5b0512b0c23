#include "tools/viewer/ui/panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/text/text.hpp"
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/ui/key_rows.hpp"
#include "tools/viewer/ui/script_sections.hpp"
#include "tools/viewer/ui/value_widgets.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr float width_ems = 24;
constexpr float wide_ems = 27;
constexpr float least_picture_ems = 28;

constexpr std::array<std::pair<std::string_view, std::string_view>, 15> controls{{
    {"Drag", "Orbit"},
    {"Right drag", "Pan"},
    {"Wheel", "Zoom"},
    {"F1", "Hide or show the panel"},
    {"F2", "Save"},
    {"Ctrl+Z", "Undo"},
    {"Ctrl+Y", "Redo"},
    {"F3", "Reset the camera"},
    {"F4", "Hide or show the gizmos"},
    {"F5", "Restart"},
    {"F6", "Pause or play"},
    {"F7", "Step"},
    {"F8", "Overdraw view"},
    {"F12", "Screenshot; Shift adds the panel"},
    {"Ctrl+click", "Type into a number"},
}};

void show_name(Session& session) {
  const std::filesystem::path& file = session.scene().description().file;
  ImGui::PushFont(font(Font::heading));
  wrapped_text(printable(file.stem().string()));
  ImGui::PopFont();
  tooltip(file.string());
}

void show_commands(const Panel& panel, Requests& requests) {
  const float width = (ImGui::GetContentRegionAvail().x - 4 * ImGui::GetStyle().ItemSpacing.x) / 5.9F;
  ImGui::SetNextItemWidth(1.3F * width);
  if (ImGui::BeginCombo("##open", "Open", ImGuiComboFlags_HeightLargest)) {
    ImGui::SetNextItemWidth(ems(15));
    if (std::string name; edit_text(name, "New effect: type its name")) {
      requests.open = lower_case(name).ends_with(".toml") ? name : name + ".toml";
      requests.create = true;
      ImGui::CloseCurrentPopup();
    }
    ImGui::Separator();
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
  requests.save |= toggle("Save", unsaved, {width, 0});
  ImGui::EndDisabled();
  tooltip("Write the changes to the effect file (F2)");

  Document& document = panel.session.document();
  const auto command = [&](const char* label, bool enabled, std::string_view help) {
    ImGui::SameLine();
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::EndDisabled();
    tooltip(help);
    return pressed;
  };
  if (command("Undo", document.can_undo(), "Ctrl+Z")) document.undo();
  if (command("Redo", document.can_redo(), "Ctrl+Y, or Ctrl+Shift+Z")) document.redo();

  ImGui::SameLine();
  if (ImGui::Button("Screenshot", {-FLT_MIN, 0})) requests.screenshot = Requests::Screenshot::picture;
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
  const auto [cpu, gpu] = panel.profiler.draw_time;
  text("Drawing", color::muted);
  text_at_right(fmt::format("{} CPU, {} GPU", duration_text(cpu), duration_text(gpu)), color::text);
  tooltip(
      "The time a frame to build and submit the particles' draw list, and to draw it. The stage and bloom are left "
      "out");
  if (panel.transport.paused) return text("Paused", color::muted);
  text(fmt::format("{:.0f} frames a second", panel.frame_rate), color::muted);
  if (const auto speed = panel.transport.slowed_to())
    text_at_right(fmt::format("slowed to {:.2f}×", *speed), color::warning);
}

void show_view(Session& session, CameraControl& camera) {
  if (!section("##view", "view", {}, color::muted, false)) return;
  const SceneDescription& scene = session.scene().description();
  if (ImGui::Button("Keep the camera")) {
    Camera present = camera.camera();
    present.orbit = scene.view.camera.orbit;
    set_camera(session.document(), scene.file, present);
  }
  tooltip("Make this the file's camera");
  ImGui::SameLine();
  if (ImGui::Button("Reset it")) camera.go_home();
  if (camera.can_orbit()) {
    ImGui::SameLine();
    ImGui::Checkbox("Circle", &camera.orbiting);
  }
  ImGui::PushID("view");
  if (scene.lone_effect) KeyRows(session, scene.file).show_view_keys();
  ImGui::PopID();
}

void show_controls() {
  if (!section("##controls", "controls", {}, color::muted, false)) return;
  for (const auto& [control, meaning] : controls) {
    text(control, color::muted);
    ImGui::SameLine(ems(6.9F));
    text(meaning);
  }
}

/// It lies over the foot of the panel, so that no row moves under the pointer when it appears.
void show_outcome(Document& document, ImVec2 window, float width) {
  if (!document.refusal() && document.side_effects().empty()) return;
  ImGui::Dummy({0, ems(5)});
  ImGui::SetNextWindowPos(window, ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetColorU32(ImGuiCol_Header));
  ImGui::Begin("outcome", nullptr, fixed_window);
  ImGui::PopStyleColor();
  document.refusal() ? wrapped_text("Not changed: " + document.refusal()->message, color::error)
                     : wrapped_text("Also " + document.side_effects(), color::warning);
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) document.forget_outcome();
  ImGui::End();
}

}  // namespace

Answer ask_about_unsaved(bool first, bool saved) {
  if (first) ImGui::OpenPopup("unsaved");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal("unsaved", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize))
    return Answer::cancel;
  text("Some changes have not been saved.");
  ImGui::Spacing();
  Answer answer = saved ? Answer::discard : Answer::none_yet;
  if (ImGui::Button("Save", {ems(6), 0})) answer = Answer::save;
  ImGui::SameLine();
  if (ImGui::Button("Discard", {ems(6), 0})) answer = Answer::discard;
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {ems(6), 0})) answer = Answer::cancel;
  if (answer != Answer::none_yet) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

float Panel::width_in(ImVec2 window) {
  if (window.x < ems(width_ems + least_picture_ems)) return 0;
  return ems(window.x < ems(2.5F * wide_ems) ? width_ems : wide_ems);
}

void Panel::show(ImVec2 window, Requests& requests) const {
  const float width = width_in(window);
  ImGui::SetNextWindowPos({window.x - width, 0});
  ImGui::SetNextWindowSize({width, window.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  // Outside a text field Tab is the scene's, and must not open one.
  ImGui::Begin("panel", nullptr,
               fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_AlwaysVerticalScrollbar |
                   (ImGui::GetIO().WantTextInput ? 0 : ImGuiWindowFlags_NoNavInputs));
  ImGui::PopStyleVar();

  end_finished_gesture(session.document());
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
  show_view(session, camera);
  show_controls();
  show_outcome(session.document(), window, width);
  ImGui::End();
}

}  // namespace polymote::viewer
