#include "tools/viewer/ui/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <utility>

#include "tools/platform/system.hpp"

namespace polymote::viewer {
namespace {

/// Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 9> letters{0x20, 0x17F, 0x370, 0x3FF, 0x400, 0x4FF, 0x2010, 0x2027, 0};

/// ImGui's own font stands in for one that is missing.
void add_font(const char* name, float pixels) {
  ImFontConfig config;
  config.SizePixels = std::round(pixels);
  config.OversampleH = 2;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  for (const std::filesystem::path folder : font_folders) {
    if (!std::ifstream(folder / name)) continue;
    atlas.AddFontFromFileTTF((folder / name).c_str(), config.SizePixels, &config, letters.data());
    return;
  }
  atlas.AddFontDefault(&config);
}

void set_colors(ImGuiStyle& style) {
  constexpr ImU32 panel = IM_COL32(26, 29, 35, 255);
  constexpr ImU32 field = IM_COL32(41, 46, 56, 255);
  constexpr ImU32 raised = IM_COL32(52, 59, 72, 255);
  constexpr ImU32 hovered = IM_COL32(64, 74, 92, 255);
  constexpr ImU32 grab = IM_COL32(66, 112, 168, 255);
  const std::initializer_list<std::pair<ImGuiCol, ImU32>> colors{{ImGuiCol_Text, color::text},
                                                                 {ImGuiCol_TextDisabled, color::muted},
                                                                 {ImGuiCol_WindowBg, panel},
                                                                 {ImGuiCol_PopupBg, IM_COL32(33, 37, 45, 255)},
                                                                 {ImGuiCol_Border, raised},
                                                                 {ImGuiCol_Separator, raised},
                                                                 {ImGuiCol_FrameBg, field},
                                                                 {ImGuiCol_FrameBgHovered, raised},
                                                                 {ImGuiCol_FrameBgActive, raised},
                                                                 {ImGuiCol_Button, raised},
                                                                 {ImGuiCol_ButtonHovered, hovered},
                                                                 {ImGuiCol_ButtonActive, color::chosen},
                                                                 {ImGuiCol_Header, IM_COL32(37, 47, 63, 255)},
                                                                 {ImGuiCol_HeaderHovered, hovered},
                                                                 {ImGuiCol_HeaderActive, color::chosen},
                                                                 {ImGuiCol_SliderGrab, grab},
                                                                 {ImGuiCol_SliderGrabActive, grab},
                                                                 {ImGuiCol_CheckMark, color::accent},
                                                                 {ImGuiCol_ScrollbarBg, panel},
                                                                 {ImGuiCol_ScrollbarGrab, raised},
                                                                 {ImGuiCol_ScrollbarGrabHovered, hovered},
                                                                 {ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 130)}};
  for (const auto& [part, shade] : colors) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(shade);
}

}  // namespace

void apply_theme(float scale) {
  ImGuiStyle style;
  set_colors(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {7, 5};
  style.ItemInnerSpacing = {4, 4};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = 3;
  style.ScrollbarSize = 11;
  style.WindowBorderSize = 0;
  // On a dense display a screen coordinate is several pixels, and the fonts are made in pixels.
  const float density = std::max(ImGui::GetIO().DisplayFramebufferScale.x, 1.0F);
  ImGui::GetIO().FontGlobalScale = 1 / density;
  style.ScaleAllSizes(scale / density);
  ImGui::GetStyle() = style;

  ImGui::GetIO().Fonts->Clear();
  add_font("DejaVuSans.ttf", 15 * scale);
  add_font("DejaVuSans-Bold.ttf", 19 * scale);
  add_font("DejaVuSansMono.ttf", 15 * scale);
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

}  // namespace polymote::viewer
