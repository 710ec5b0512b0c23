#include "tools/viewer/unsaved_dialog.hpp"

#include "tools/viewer/widgets.hpp"

namespace polymote::viewer {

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

}  // namespace polymote::viewer
