#include "tools/viewer/ui/value_widgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/text/text.hpp"
#include "common/toml/values.hpp"
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

/// ImGui rounds a dragged number to its format, so that is also what gets saved.
const char* format_for(double number, bool whole, bool is_cramped) {
  if (whole || (std::abs(number) >= 1000 && std::abs(number) < 1e9)) return "%.0f";
  if (is_cramped && std::abs(number) >= 0.001 && std::abs(number) < 0.1) return "%.3f";
  return is_cramped ? "%.3g" : "%.4g";
}

bool drag_number(Setting& value, const Dragging& dragging, bool is_cramped) {
  if (value.kind != Setting::Kind::number) {
    ImGui::PushStyleColor(ImGuiCol_Text, color::good);
    const bool typed = edit_text(value.text);
    ImGui::PopStyleColor();
    return typed;
  }
  double& number = value.value;
  const double size = std::isfinite(number) ? std::clamp(std::abs(number), dragging.small, 1e30) : dragging.small;
  const bool changed = ImGui::DragScalar(
      "##number", ImGuiDataType_Double, &number, static_cast<float>(size) / ems(6.7F), &dragging.limits.min,
      &dragging.limits.max, format_for(number, dragging.whole, is_cramped), ImGuiSliderFlags_AlwaysClamp);
  if (dragging.whole) number = std::round(number);
  if (std::isfinite(number) || !ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) return changed;
  number = std::clamp(1.0, dragging.limits.min, dragging.limits.max);  // no drag leads away from infinity
  return true;
}

double encoded(double level, bool srgb) {
  return srgb ? level : level <= 0.0031308 ? 12.92 * level : 1.055 * std::pow(level, 1 / 2.4) - 0.055;
}

std::string hex_of(const Channels& color, bool with_alpha, bool srgb) {
  std::string hex = "#";
  for (size_t channel = 0; channel < (with_alpha ? 4U : 3U); ++channel) {
    const double level = std::clamp(color.at(channel), 0.0, 1.0);
    hex += fmt::format("{:02x}", std::lround(255 * (channel < 3 ? encoded(level, srgb) : level)));
  }
  return hex;
}

/// The picker works in sRGB, on the colour divided by the brightness that it had when the picker opened.
bool pick(Channels& color, bool srgb) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID kept = ImGui::GetID("brightness");
  if (!ImGui::IsPopupOpen("picker"))
    storage.SetFloat(kept, static_cast<float>(std::max({1.0, color[0], color[1], color[2]})));
  const double brightness = storage.GetFloat(kept, 1);
  std::array<float, 3> shade{};
  for (size_t channel = 0; channel < shade.size(); ++channel)
    shade.at(channel) = static_cast<float>(encoded(color.at(channel) / brightness, srgb));

  if (ImGui::ColorButton("##swatch", {shade[0], shade[1], shade[2], 1},
                         ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop)) {
    ImGui::OpenPopup("picker");
  }
  if (!ImGui::BeginPopup("picker")) return false;
  ImGui::SetNextItemWidth(ems(14));
  const bool changed = ImGui::ColorPicker3(
      "##shade", shade.data(),
      ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoOptions);
  ImGui::EndPopup();
  if (!changed) return false;
  const auto level = [&](size_t channel) { return std::lround(255 * std::clamp(shade.at(channel), 0.0F, 1.0F)); };
  const Channels picked =
      color_of(string_value(fmt::format("#{:02x}{:02x}{:02x}", level(0), level(1), level(2))), srgb);
  for (size_t channel = 0; channel < shade.size(); ++channel) color.at(channel) = picked.at(channel) * brightness;
  return true;
}

bool choose(Setting& value, std::span<const std::string> words) {
  ImGui::PushStyleColor(ImGuiCol_Text, color::text);  // not the grey of a key that has its default
  const auto chosen = std::ranges::find_if(
      words, [&](const std::string& word) { return ImGui::Selectable(word.c_str(), word == value.text); });
  ImGui::PopStyleColor();
  if (chosen != words.end()) value = string_value(*chosen);
  return chosen != words.end();
}

}  // namespace

Dragging dragging_for(const KeyInfo& key, bool in_pixels) {
  Dragging dragging{.limits = key.limits, .whole = key.form == Form::count};
  const double span = key.limits.max - key.limits.min;
  const double usual = key.fallback && std::isfinite(key.fallback->value) ? std::abs(key.fallback->value) : 0;
  if (dragging.whole) {
    dragging.small = span <= 256 ? 6 : 30;
  } else if (span <= 10) {
    dragging.small = span / 2;
  } else if (key.form == Form::vector) {
    dragging.small = in_pixels ? 100 : 3;
  } else if (usual > 0) {
    dragging.small = usual / 2;
  } else if (key.section == "emission" && key.limits.max == 1e9) {
    dragging.small = 20;  // births
  }
  return dragging;
}

bool edit_numbers(Setting& value, const Dragging& dragging) {
  const std::span<Setting> numbers = value.kind == Setting::Kind::list ? std::span(value.items) : std::span(&value, 1);
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const auto count = static_cast<float>(numbers.size());
  const float width = (ImGui::CalcItemWidth() - gap * (count - 1)) / count;
  bool changed = false;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {1, ImGui::GetStyle().FramePadding.y});
  for (size_t index = 0; index < numbers.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(index));
    ImGui::SetNextItemWidth(width);
    changed |= drag_number(numbers[index], dragging, numbers.size() > 3);
    ImGui::PopID();
  }
  ImGui::PopStyleVar();
  return changed;
}

bool edit_range(Setting& value, const Dragging& dragging) {
  if (value.items.size() != 2) return edit_numbers(value, dragging);
  double& min = value.items[0].value;
  double& max = value.items[1].value;
  // Typing "10" passes through 1, so the end that was pushed goes back to where it was when the edit began.
  struct Pushed {
    ImGuiID id;
    bool moves_min;
    double from;
  };
  static std::optional<Pushed> pushed;
  if (!ImGui::IsAnyItemActive()) pushed.reset();
  const ImGuiID id = ImGui::GetID("range");
  const Range before{min, max};
  const bool changed = edit_numbers(value, dragging);
  if (min == before.min && max == before.max) return changed;
  if (!value.items[0].text.empty() || !value.items[1].text.empty()) return true;
  const bool moves_min = min != before.min;
  double& other = moves_min ? max : min;
  if (!pushed || pushed->id != id || pushed->moves_min != moves_min) pushed = {id, moves_min, other};
  other = moves_min ? std::max(pushed->from, min) : std::min(pushed->from, max);
  return true;
}

Channels color_of(const Setting& value, bool srgb) {
  Channels color = color_from_hex(value.text).value_or(Channels{1, 1, 1, 1});
  for (size_t channel = 0; srgb && !value.text.empty() && channel < 3; ++channel)
    color.at(channel) = encoded(color.at(channel), false);
  for (size_t channel = 0; channel < std::min(value.items.size(), color.size()); ++channel) {
    if (value.items[channel].kind == Setting::Kind::number) color.at(channel) = value.items[channel].value;
  }
  return color;
}

Setting color_value(const Channels& color, const Setting& model, bool srgb) {
  const std::string hex = hex_of(color, model.text.size() > 7, srgb);
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= 1e-3 * std::abs(b); };
  if (model.kind == Setting::Kind::string && std::ranges::equal(color_of(string_value(hex), srgb), color, is_near))
    return string_value(hex);
  const Channels before = color_of(model, srgb);
  Setting list = list_value({});
  for (size_t channel = 0; channel < (color[3] != 1 || model.items.size() == 4 ? 4U : 3U); ++channel) {
    const bool stays = channel < model.items.size() && color.at(channel) == before.at(channel);
    list.items.push_back(stays ? model.items[channel] : number_value(rounded(color.at(channel), 4)));
  }
  return list;
}

ImU32 shown(const Channels& color, bool srgb) {
  const double brightness = std::max({1.0, color[0], color[1], color[2]});
  const auto channel = [&](size_t index) { return static_cast<float>(encoded(color.at(index) / brightness, srgb)); };
  return ImGui::ColorConvertFloat4ToU32({channel(0), channel(1), channel(2), static_cast<float>(color[3])});
}

bool edit_color(Setting& value, bool srgb) {
  Channels color = color_of(value, srgb);
  const bool picked = pick(color, srgb);
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  Setting numbers = numbers_value(color);
  std::ranges::copy(value.items, numbers.items.begin());
  const bool dragged = edit_numbers(numbers, {not_negative});
  if (dragged) color = color_of(numbers, srgb);
  color[3] = std::min(color[3], 1.0);
  if (picked || dragged) value = color_value(color, value, srgb);
  for (size_t channel = 0; dragged && channel < value.items.size(); ++channel) {
    if (numbers.items[channel].kind == Setting::Kind::string) value.items[channel] = numbers.items[channel];
  }
  return picked || dragged;
}

bool edit_boolean(Setting& value) {
  bool truth = value.value != 0;
  if (!ImGui::Checkbox("##boolean", &truth)) return false;
  value = boolean_value(truth);
  return true;
}

bool edit_word(Setting& value, std::span<const std::string> words) {
  if (!ImGui::BeginCombo("##word", value.text.empty() ? "none" : value.text.c_str(), ImGuiComboFlags_HeightLarge))
    return false;
  const bool chosen = choose(value, words);
  if (words.empty()) text("There is nothing to choose yet", color::muted);
  ImGui::EndCombo();
  return chosen;
}

bool edit_file(Setting& value, const KeyInfo& key, const std::filesystem::path& folder) {
  const std::string title = !value.text.empty()                 ? value.text
                            : value.kind == Setting::Kind::list ? spelt(value)
                                                                : "none";
  if (!ImGui::BeginCombo("##file", printable(title).c_str(), ImGuiComboFlags_HeightLarge)) return false;
  const std::vector<std::string> files = files_in(folder, key.extensions);
  bool chosen = choose(value, key.words);
  if (!key.words.empty()) ImGui::Separator();
  chosen |= choose(value, files);
  if (files.empty()) text("The effect's folder has no " + key.extensions, color::muted);
  ImGui::EndCombo();
  return chosen;
}

bool edit_text(std::string& text, const char* hint) {
  static std::string typed;  // ImGui does not give the text back in the frame in which a field loses the focus
  std::string buffer = text;
  buffer.resize(text.size() + 4096);
  if (ImGui::InputTextWithHint("##text", hint, buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll))
    typed = buffer.substr(0, buffer.find('\0'));
  if (!ImGui::IsItemDeactivatedAfterEdit() || typed == text) return false;
  text = typed;
  return true;
}

}  // namespace polymote::viewer
