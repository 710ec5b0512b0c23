#include "tools/viewer/ui/picture_bar.hpp"

#include <algorithm>
#include <string>

#include "tools/preview/frame_desc.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

void show_overdraw_legend() {
  text("Times that a pixel is drawn", color::muted);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 cell{ems(2.2F), ems(0.7F)};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  float left = start.x;
  for (const auto& [least, rgb] : std::span(render::overdraw_bands).subspan(1)) {
    canvas.AddRectFilled({left, start.y}, {left + cell.x, start.y + cell.y}, IM_COL32(rgb[0], rgb[1], rgb[2], 255));
    canvas.AddText({left, start.y + cell.y + 2}, color::text, std::to_string(least).c_str());
    left += cell.x;
  }
  ImGui::Dummy({left - start.x, cell.y + ImGui::GetTextLineHeightWithSpacing()});
}

}  // namespace

void show_picture_bar(PictureOptions& options, ImVec2 corner) {
  ImGui::SetNextWindowPos({corner.x - ems(0.8F), corner.y - ems(0.4F)}, ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowBgAlpha(0.88F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ems(0.5F), ems(0.35F)});
  ImGui::Begin("picture", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  if (options.overdraw) show_overdraw_legend();
  const float width = ImGui::CalcTextSize("GizmosOverdraw").x + ImGui::GetStyle().ItemSpacing.x +
                      2 * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x);
  // The switches stay in their place when the legend widens the window.
  if (options.overdraw)
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetItemRectSize().x - width, 0.0F));
  ImGui::Checkbox("Gizmos", &options.gizmos);
  tooltip("Show shapes, attractors, colliders and vector params, which can be dragged (F4)");
  ImGui::SameLine();
  ImGui::Checkbox("Overdraw", &options.overdraw);
  tooltip("Show how many times each pixel is drawn (F8)");
  ImGui::End();
}

}  // namespace polymote::viewer
