// The viewer's colours, spacing and fonts.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace polymote::viewer {

namespace color {
inline constexpr ImU32 text = IM_COL32(218, 222, 230, 255);
inline constexpr ImU32 muted = IM_COL32(140, 148, 163, 255);
inline constexpr ImU32 accent = IM_COL32(104, 166, 232, 255);
inline constexpr ImU32 good = IM_COL32(126, 200, 148, 255);
inline constexpr ImU32 warning = IM_COL32(228, 186, 106, 255);
inline constexpr ImU32 error = IM_COL32(242, 120, 114, 255);
inline constexpr ImU32 chosen = IM_COL32(50, 92, 142, 255);
}  // namespace color

enum class Font : uint8_t { plain, heading, code };

/// Sets the style and loads the fonts, for a display of this scale. Not during a frame.
void apply_theme(float scale);

ImFont* font(Font which);

}  // namespace polymote::viewer
