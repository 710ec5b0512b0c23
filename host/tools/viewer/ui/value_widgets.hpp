// Widgets for single TOML values. Each fills the width of an item, and returns true if it has changed the value.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>

#include "common/toml/key_info.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

/// How a number is dragged.
struct Dragging {
  Limits limits;
  double small = 0.5;  // a pixel changes a number by a hundredth of its size, or of this if that is more
  bool whole = false;
};

/// Guessed from the key's limits and default.
Dragging dragging_for(const KeyInfo& key, bool in_pixels);

/// One number, or a list of them side by side.
bool edit_numbers(Setting& value, const Dragging& dragging);
/// The same, where the end that moves pushes the other ahead of it.
bool edit_range(Setting& value, const Dragging& dragging);
/// A picker and four numbers. "#rrggbb" keeps that form where it can.
bool edit_color(Setting& value, bool srgb);
bool edit_boolean(Setting& value);
bool edit_word(Setting& value, std::span<const std::string> words);
/// It offers the key's words, and the files in and just below `folder` that have one of its extensions.
bool edit_file(Setting& value, const KeyInfo& key, const std::filesystem::path& folder);
/// True once the typing has ended.
bool edit_text(std::string& text, const char* hint = "");

/// Its numbers are linear, or sRGB values wherever `srgb` is set, as in an effect that blends those.
using Channels = std::array<double, 4>;

/// White for what is not a colour. A channel that follows a param is 1.
Channels color_of(const Setting& value, bool srgb);
/// In the form of `model` where that can hold it, and otherwise with four digits.
Setting color_value(const Channels& color, const Setting& model, bool srgb);
/// A colour that is brighter than white is scaled down.
ImU32 shown(const Channels& color, bool srgb);

}  // namespace polymote::viewer
