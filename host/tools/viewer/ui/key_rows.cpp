#include "tools/viewer/ui/key_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/ui/curve_widgets.hpp"
#include "tools/viewer/ui/key_meanings.hpp"
#include "tools/viewer/ui/value_widgets.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr float menu_ems = 1;
constexpr float indent_ems = 0.8F;
constexpr ImGuiID gesture_flag = 1;  // in the panel's storage

bool follows_param(const Setting& value) { return value.text.starts_with('$'); }
bool is_shown(const KeyInfo& key) { return key.form != Form::none; }
bool is_set(const KeyInfo& key) { return key.value || !key.keys.empty(); }

/// What a key shows: its value, or else its default, or else something to start from.
Setting value_of(const KeyInfo& key) {
  if (key.value || key.fallback) {
    Setting value = key.value ? *key.value : *key.fallback;
    // White is offered as "#ffffff", so that a picked colour is written in that form.
    if (!key.value && key.form == Form::color) return color_value(color_of(value, false), string_value("#"), false);
    const bool is_zero =
        value.kind == Setting::Kind::number && (key.form == Form::vector || key.form == Form::vector_range);
    return is_zero ? numbers_value(Vector{}) : value;
  }
  switch (key.form) {
    case Form::number:
    case Form::count:
    case Form::range: return number_value(std::clamp(0.0, key.limits.min, key.limits.max));
    case Form::pair: return numbers_value(std::array{0.0, 0.0});
    case Form::vector:
    case Form::vector_range: return numbers_value(Vector{});
    case Form::color: return string_value("#ffffff");
    case Form::curve: return numbers_value(std::array{1.0, 1.0});
    case Form::gradient: return list_value({string_value("#ffffff"), string_value("#ffffff")});
    default: return string_value("");
  }
}

void start_row(const KeyInfo& key, const KeyPath& path, std::string_view label) {
  row_name(label, key.inherited ? color::accent : is_set(key) ? color::text : color::muted);
  if (!ImGui::IsItemHovered()) return;
  std::string help = key.name.empty() ? std::string(label) : key.name;
  if (const std::string_view meaning = meaning_of(path); !meaning.empty()) help += fmt::format("\n{}", meaning);
  if (key.inherited) help += "\nIt comes through 'from'. A change is written to this file";
  if (key.fallback) help += "\nBy default " + spelt(*key.fallback);
  if (key.limits.min > Limits().min) help += fmt::format("\nAt least {:g}", key.limits.min);
  if (key.limits.max < Limits().max) help += fmt::format("\nAt most {:g}", key.limits.max);
  tooltip(help);
}

bool edit_toml(Setting& value) {
  std::string text = spelt(value);
  if (!edit_text(text)) return false;
  try {
    value = parse_value(text);
  } catch (const Error&) {
    value = string_value(text);  // a word or a path without its quotes, or else something that the reader will refuse
  }
  return true;
}

/// The two corners of a range of vectors lie one above the other.
bool edit_vector_range(Setting& value, const Dragging& dragging) {
  if (value.items.size() != 2) return edit_numbers(value, dragging);
  bool changed = false;
  ImGui::BeginGroup();
  for (size_t end = 0; end < 2; ++end) {
    ImGui::PushID(end == 0 ? "min" : "max");
    changed |= edit_numbers(value.items[end], dragging);
    ImGui::PopID();
  }
  ImGui::EndGroup();
  return changed;
}

/// At the right end of the row that has just been shown. True while its menu is open.
bool begin_row_menu() {
  ImGui::SameLine(ImGui::GetContentRegionMax().x - ems(menu_ems));
  if (ImGui::InvisibleButton("##menu", {ems(menu_ems), ImGui::GetFrameHeight()})) ImGui::OpenPopup("menu");
  const ImVec2 corner = ImGui::GetItemRectMin();
  for (const float height : {0.3F, 0.5F, 0.7F}) {
    ImGui::GetWindowDrawList()->AddCircleFilled(
        {corner.x + ems(menu_ems) * 0.6F, corner.y + height * ImGui::GetFrameHeight()}, ems(1) / 11,
        ImGui::IsItemHovered() ? color::text : color::muted);
  }
  return ImGui::BeginPopup("menu");
}

}  // namespace

void end_finished_gesture(Document& document) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  if (!storage.GetBool(gesture_flag) || (ImGui::IsAnyItemActive() && !ImGui::IsMouseClicked(ImGuiMouseButton_Left)))
    return;
  storage.SetBool(gesture_flag, false);
  document.end_gesture();
}

KeyRows::KeyRows(Session& session, std::filesystem::path file)
    : session_(session),
      file_(std::move(file)),
      draft_(session.document().draft(file_)),
      panel_storage_(*ImGui::GetStateStorage()) {
  const Setting* const space = member_of(draft_->values, "color_space");
  srgb_ = space != nullptr && lower_case(space->text) == "srgb";
}

void KeyRows::set(const KeyPath& path, const Setting& value) {
  Document& document = session_.document();
  if (ImGui::IsAnyItemActive()) {
    document.begin_gesture();
    panel_storage_.SetBool(gesture_flag, true);
  }
  if (path.size() == 3 && path[0].key == "emitter" && path[2].key == "name") {
    if (rename_emitter(document, file_, path[1].index, value.text))
      session_.carry_choices({file_, draft_->effect.emitters[path[1].index].name}, value.text);
  } else if (path == KeyPath{"units"}) {
    set_units(document, file_, value.text);
  } else {
    document.set(file_, path, value);
  }
}

void KeyRows::show_params() {
  const KeyInfo& params = *draft_->keys.find("params");
  const SceneEffect effect = session_.edited(file_);
  for (const KeyInfo& param : params.keys) show_param(param, effect);
  row_name("");
  ImGui::SameLine();
  show_add_button(params, {"params"});
}

// The row shows the value in force, which the command line may have set.
void KeyRows::show_param(const KeyInfo& key, const SceneEffect& effect) {
  const auto typed = index_named(effect.typed_params, key.name);
  const auto first = typed ? effect.typed_params[*typed].first : index_named(effect.params, key.name);
  if (!first) return;
  const auto given = std::ranges::find_if(key.keys, [](const KeyInfo& one) { return one.value.has_value(); });
  KeyInfo main = given != key.keys.end() ? *given : key;
  const KeyPath path = given != key.keys.end() ? KeyPath{"params", key.name, given->name} : KeyPath{"params", key.name};
  const SceneParam& param = effect.params[*first];
  const auto number = [&](size_t part) { return effect.params[*first + part].value; };
  main.limits = {param.min, param.max};
  Setting value = !typed ? number_value(param.value)
                  : main.form == Form::vector
                      ? numbers_value(each_axis(number))
                      : color_value({number(0), number(1), number(2), number(3)}, *main.value, srgb_);
  if (main.value->items.size() == 2 && number(2) == 0) value.items.pop_back();  // a 2D effect's

  ImGui::PushID(key.name.c_str());
  start_row(key, {"params", key.name}, key.name);
  ImGui::SameLine();
  ImGui::PushItemWidth(-ems(menu_ems + 0.2F));
  const bool slides = !typed && param.max > param.min && param.max - param.min < 1e9;
  if (slides ? ImGui::SliderScalar("##number", ImGuiDataType_Double, &value.value, &param.min, &param.max,
                                   std::abs(value.value) < 1000 ? "%.4g" : "%.0f", ImGuiSliderFlags_AlwaysClamp)
             : edit(main, value)) {
    set(path, value);
  }
  ImGui::PopItemWidth();
  show_menu(key, {"params", key.name});
  ImGui::PopID();
}

void KeyRows::show_effect_keys() {
  for (const KeyInfo& key : draft_->keys.keys) {
    if (is_shown(key) && key.name != "params" && key.name != "emitter" && key.name != "view")
      show_key(key, {key.name}, key.name);
  }
}

void KeyRows::show_view_keys() {
  srgb_ = false;
  for (const KeyInfo& key : draft_->keys.find("view")->keys) show_key(key, {"view", key.name}, key.name);
}

void KeyRows::show_emitter(size_t index) {
  std::vector<KeyInfo> keys = key_at(draft_->keys, {"emitter", index})->keys;
  std::ranges::find(keys, "name", &KeyInfo::name)->fallback = string_value(draft_->effect.emitters[index].name);
  for (auto first = keys.begin(); first != keys.end();) {
    const auto end = std::stable_partition(
        first, keys.end(), [title = first->section](const KeyInfo& key) { return key.section == title; });
    show_section({first, end}, {"emitter", index});
    first = end;
  }
}

void KeyRows::show_section(std::span<const KeyInfo> keys, const KeyPath& table) {
  const std::string title = keys.front().section.empty() ? "general" : keys.front().section;
  const auto unset = std::ranges::count_if(keys, [](const KeyInfo& key) { return is_shown(key) && !is_set(key); });
  const bool shows_all = subsection(title, unset > 0 ? fmt::format("{} more", unset) : "");
  for (const KeyInfo& key : keys) {
    if (is_shown(key) && (shows_all || is_set(key))) show_key(key, table / key.name, key.name);
  }
}

void KeyRows::show_key(const KeyInfo& key, const KeyPath& path, std::string_view label) {
  path.back().is_index() ? ImGui::PushID(static_cast<int>(path.back().index)) : ImGui::PushID(key.name.c_str());
  start_row(key, path, label);
  ImGui::SameLine();
  ImGui::PushItemWidth(-ems(menu_ems + 0.2F));
  if (key.holds != Holds::one) {
    show_entries(key, path);
  } else if (key.form == Form::table) {
    show_table(key, path);
  } else {
    show_value(key, path);
  }
  ImGui::PopItemWidth();
  ImGui::PopID();
}

// A table's type is shown on the table's own row.
void KeyRows::show_table(const KeyInfo& key, const KeyPath& path) {
  const KeyInfo* const type = key.find("type");
  if (!key.value) {
    show_add_button(key, path);
  } else if (type == nullptr) {
    ImGui::Dummy({});
  } else {
    ImGui::PushID("type");
    if (Setting value = value_of(*type); edit(*type, value)) set(path / "type", value);
    ImGui::PopID();
  }
  show_menu(key, path);
  ImGui::Indent(ems(indent_ems));
  for (const KeyInfo& inner : key.keys) {
    if (is_shown(inner) && &inner != type) show_key(inner, path / inner.name, inner.name);
  }
  ImGui::Unindent(ems(indent_ems));
}

void KeyRows::show_entries(const KeyInfo& key, const KeyPath& path) {
  show_add_button(key, path);
  show_menu(key, path);
  ImGui::Indent(ems(indent_ems));
  for (size_t index = 0; index < key.keys.size(); ++index) {
    const KeyInfo& entry = key.keys[index];
    key.holds == Holds::list ? show_key(entry, path / index, std::to_string(index + 1))
                             : show_key(entry, path / entry.name, entry.name);
  }
  ImGui::Unindent(ems(indent_ems));
}

void KeyRows::show_add_button(const KeyInfo& key, const KeyPath& path) {
  const auto example = [&](size_t index) {
    Setting value = index < key.examples.size() ? parse_value(key.examples[index]) : value_of(key);
    // Children go to the next emitter, until the user chooses.
    const std::vector<SceneEmitter>& emitters = draft_->effect.emitters;
    if (Setting* const name = member_of(value, "emitter"))
      name->text = emitters[(path[1].index + 1) % emitters.size()].name;
    return value;
  };
  if (ImGui::Button("Add", {ems(4), 0})) {
    key.holds == Holds::map ? ImGui::OpenPopup("add")
                            : set(key.holds == Holds::list ? path / key.keys.size() : path, example(0));
  }
  if (!ImGui::BeginPopup("add")) return;
  static std::array<char, 65> name;
  if (ImGui::IsWindowAppearing()) {
    name = {};
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(ems(16));
  bool entered =
      ImGui::InputTextWithHint("##name", "its name", name.data(), name.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::BeginDisabled(name[0] == '\0' || key.find(name.data()) != nullptr);
  entered &= name[0] != '\0' && key.find(name.data()) == nullptr;
  for (size_t index = 0; index < key.examples.size(); ++index) {
    if (!ImGui::Selectable(key.examples[index].c_str()) && !(entered && index == 0)) continue;
    set(path / name.data(), example(index));
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndDisabled();
  ImGui::EndPopup();
}

void KeyRows::show_value(const KeyInfo& key, const KeyPath& path) {
  const bool is_curve = key.form == Form::curve || key.form == Form::gradient;
  if (is_curve) {
    key.value ? ImGui::Dummy({}) : show_add_button(key, path);
    show_menu(key, path);
    if (!key.value) return;
  }
  Setting value = value_of(key);
  ImGui::PushStyleColor(ImGuiCol_Text, key.value ? color::text : color::muted);
  const bool changed = edit(key, value);
  ImGui::PopStyleColor();
  if (changed) set(path, value);
  if (!is_curve) show_menu(key, path);
}

bool KeyRows::edit(const KeyInfo& key, Setting& value) {
  if (follows_param(value) && key.can_follow_param) {
    ImGui::AlignTextToFramePadding();
    text("follows " + value.text.substr(1), color::good);
    return false;
  }
  const Dragging dragging = dragging_for(key, draft_->effect.in_pixels);
  std::vector<std::string> emitters;
  switch (key.form) {
    case Form::boolean: return edit_boolean(value);
    case Form::number:
    case Form::count:
    case Form::pair:
    case Form::vector: return edit_numbers(value, dragging);
    case Form::range: return edit_range(value, dragging);
    case Form::vector_range: return edit_vector_range(value, dragging);
    case Form::color: return edit_color(value, srgb_);
    case Form::word: return edit_word(value, key.words);
    case Form::text: return edit_text(value.text, "none");
    case Form::emitter:
      for (const SceneEmitter& emitter : draft_->effect.emitters) emitters.push_back(emitter.name);
      return edit_word(value, emitters);
    case Form::file: return edit_file(value, key, normal_path(file_).parent_path());
    case Form::curve: return edit_curve(value, key.limits);
    case Form::gradient: return edit_gradient(value, srgb_);
    case Form::unknown:
    case Form::none:
    case Form::table: break;
  }
  return edit_toml(value);
}

void KeyRows::show_menu(const KeyInfo& key, const KeyPath& path) {
  if (!begin_row_menu()) return;
  if (ImGui::MenuItem(key.fallback ? "Reset" : "Remove", nullptr, false, key.value && !key.inherited))
    session_.document().remove(file_, path);
  show_forms(key, path);
  if (key.can_follow_param && key.holds == Holds::one) show_params_to_follow(key, path);
  ImGui::Separator();
  text("As it is written", color::muted);
  ImGui::SetNextItemWidth(ems(18));
  if (Setting value = value_of(key); edit_toml(value)) {
    set(path, value);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void KeyRows::show_forms(const KeyInfo& key, const KeyPath& path) {
  const Setting value = value_of(key);
  if (follows_param(value)) return;
  const bool has_ends =
      key.form == Form::range ? !value.items.empty() : key.form == Form::vector_range && value.items.size() == 2;
  if (has_ends) {
    if (ImGui::MenuItem("Make it one value")) set(path, value.items[0]);
  } else if (key.form == Form::range || key.form == Form::vector_range) {
    if (ImGui::MenuItem("Make it a range")) set(path, list_value({value, value}));
  }
  if (key.limits.max == endless && key.holds == Holds::one && ImGui::MenuItem("Make it endless"))
    set(path, number_value(endless));
}

void KeyRows::show_params_to_follow(const KeyInfo& key, const KeyPath& path) {
  const SceneEffect& effect = draft_->effect;
  const Setting value = value_of(key);
  const auto offer = [&](const std::string& name, const Setting& present) {
    const bool follows = value.text == '$' + name;
    if (ImGui::MenuItem(("Follow " + name).c_str(), nullptr, follows))
      set(path, follows ? present : string_value('$' + name));
  };
  for (const TypedParam& whole : effect.typed_params) {
    Numbers numbers;
    for (size_t part = 0; part < whole.size(); ++part)
      numbers.push_back(rounded(effect.params[whole.first + part].value, 6));
    if (whole.kind == ParamKind::color ? key.form == Form::color
                                       : key.form == Form::vector || key.form == Form::vector_range)
      offer(whole.name, numbers_value(numbers));
  }
  if (key.form != Form::number && key.form != Form::count && key.form != Form::range) return;
  for (size_t index = 0; index < effect.params.size(); ++index) {
    const SceneParam& param = effect.params[index];
    const double present = key.form == Form::count ? std::round(param.value) : param.value;
    if (std::ranges::none_of(effect.typed_params, [&](const TypedParam& whole) { return whole.holds(index); }))
      offer(param.name, number_value(std::clamp(present, key.limits.min, key.limits.max)));
  }
}

}  // namespace polymote::viewer
