#include "tools/viewer/ui/widgets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "common/text/text.hpp"

namespace polymote::viewer {
namespace {

constexpr float name_column_ems = 7.6F;

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

/// Draws one line of text, clipped at `right`, without adding an ImGui item.
void paint(std::string_view words, ImVec2 at, float right, ImU32 shade) {
  const std::string line = printable(words, 200);
  ImGui::PushClipRect(at, {std::max(right, at.x), at.y + ImGui::GetFontSize() + 1}, true);
  ImGui::GetWindowDrawList()->AddText(at, shade, line.c_str());
  ImGui::PopClipRect();
}

/// The graph's highest value. A few spikes, such as from compiling, are clipped so that they do not flatten the rest.
float top_of(std::span<const float> values) {
  std::array<float, 4> highest{};
  std::partial_sort_copy(values.begin(), values.end(), highest.begin(), highest.end(), std::greater());
  return std::max(highest.back() > 0 ? 1.3F * highest.back() : highest.front(), FLT_MIN);
}

}  // namespace

float ems(float count) {
  ImGui::PushFont(font(Font::plain));
  const float size = ImGui::GetFontSize();
  ImGui::PopFont();
  return std::round(count * size);
}

void text(std::string_view words, ImU32 shade) {
  ImGui::PushStyleColor(ImGuiCol_Text, shade);
  ImGui::TextUnformatted(std::string(words).c_str());
  ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImU32 shade) {
  ImGui::PushTextWrapPos();
  text(words, shade);
  ImGui::PopTextWrapPos();
}

void text_at_right(std::string_view words, ImU32 shade) {
  ImGui::SameLine(ImGui::GetContentRegionMax().x - width_of(words));
  text(words, shade);
}

void tooltip(std::string_view words) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushFont(font(Font::plain));
  ImGui::PushTextWrapPos(ems(26));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::PopFont();
  ImGui::EndTooltip();
}

void row_name(std::string_view name, ImU32 shade) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ems(name_column_ems) + ImGui::GetStyle().WindowPadding.x - ImGui::GetCursorPosX();
  paint(name, {at.x, at.y + ImGui::GetStyle().FramePadding.y}, at.x + width, shade);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
}

void row(std::string_view name) {
  row_name(name);
  if (width_of(name) > ImGui::GetItemRectSize().x) tooltip(name);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool subsection(const std::string& title, std::string_view note) {
  ImGui::PushStyleColor(ImGuiCol_Text, color::accent);
  const bool open = ImGui::TreeNodeEx(("##" + title).c_str(),
                                      ImGuiTreeNodeFlags_SpanAvailWidth | ImGuiTreeNodeFlags_NoTreePushOnOpen);
  ImGui::PopStyleColor();
  const ImVec2 low = ImGui::GetItemRectMin();
  const float right = ImGui::GetItemRectMax().x;
  const float start = low.x + ems(1.6F);
  const float note_left = open || note.empty() ? right : right - width_of(note);
  const float middle = std::floor(low.y + ImGui::GetFontSize() / 2 + 1);
  paint(title, {start, low.y}, right, color::accent);
  if (!open) paint(note, {note_left, low.y}, right + 1, color::muted);
  ImGui::GetWindowDrawList()->AddLine({start + width_of(title) + ems(0.5F), middle}, {note_left - ems(0.5F), middle},
                                      ImGui::GetColorU32(ImGuiCol_Separator));
  return open;
}

bool toggle(const char* label, bool on, ImVec2 size, ImU32 lit) {
  ImGui::PushStyleColor(ImGuiCol_Button, on ? lit : ImGui::GetColorU32(ImGuiCol_FrameBg));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? lit : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
  const bool pressed = ImGui::Button(label, size);
  ImGui::PopStyleColor(2);
  return pressed;
}

bool section(const char* id, std::string_view title, std::string_view note, ImU32 note_shade, bool open) {
  open = ImGui::CollapsingHeader(id, open ? ImGuiTreeNodeFlags_DefaultOpen : ImGuiTreeNodeFlags_None);
  const float top = ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y;
  const float right = ImGui::GetItemRectMax().x - ems(0.5F);
  const float note_left = right - (note.empty() ? 0 : width_of(note));
  paint(title, {ImGui::GetItemRectMin().x + ems(2), top}, note_left - ems(0.5F), color::text);
  paint(note, {note_left, top}, right + 1, note_shade);
  return open;
}

void graph(std::span<const float> values, ImVec2 size, ImU32 shade) {
  ImGui::Dummy(size);
  if (!ImGui::IsItemVisible()) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(low, high, IM_COL32(18, 20, 25, 255), ImGui::GetStyle().FrameRounding);

  const float peak = top_of(values);
  const float pitch = size.x / static_cast<float>(values.size());
  const ImU32 fill = (shade & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 60);
  std::vector<ImVec2> line;
  for (const float value : values) {
    const float left = low.x + pitch * static_cast<float>(line.size());
    line.emplace_back(left + pitch / 2, high.y - 1 - (size.y - 3) * std::min(value / peak, 1.0F));
    canvas.AddRectFilled({left, line.back().y}, {left + pitch, high.y}, fill);
  }
  canvas.AddPolyline(line.data(), static_cast<int>(line.size()), shade, ImDrawFlags_None, std::max(ems(0.07F), 1.0F));
}

}  // namespace polymote::viewer
