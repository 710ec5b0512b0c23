// The pieces that the viewer's windows are made of. Text is shown as it is: ImGui would read a '%' or a "##" in a
// label.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

/// A window that the program places, with no title bar.
inline constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                                 ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

/// This many times the height of the text, in whole pixels.
float ems(float count);

void text(std::string_view words, ImU32 shade = color::text);
void wrapped_text(std::string_view words, ImU32 shade = color::text);
/// At the right end of the last item's line.
void text_at_right(std::string_view words, ImU32 shade = color::muted);

/// For the last item, while the pointer rests on it.
void tooltip(std::string_view words);

/// Starts a row with its name. The next item takes the rest of the width.
void row(std::string_view name);
/// Only the name, as an item. Names fill one column, however far they are indented.
void row_name(std::string_view name, ImU32 shade = color::muted);

/// A bar that folds what follows it. True while it is open. `id` tells it from its neighbours.
bool section(const char* id, std::string_view title, std::string_view note = {}, ImU32 note_shade = color::muted,
             bool open = true);

/// A smaller heading within a section, which starts folded. True while it is open. `note` shows while it is not.
bool subsection(const std::string& title, std::string_view note);

/// A button that stays lit while `on`.
bool toggle(const char* label, bool on, ImVec2 size, ImU32 lit = color::chosen);

/// Scaled to fit, with the latest at the right.
void graph(std::span<const float> values, ImVec2 size, ImU32 shade);

}  // namespace polymote::viewer
