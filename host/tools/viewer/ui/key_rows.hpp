// The panel's rows for the keys of an effect file. The effect reader says which keys there are, and of what form.
#pragma once

#include "tools/session/session.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

/// Call it in each frame, before any rows. All that one drag or one typing changes is one step of undo.
void end_finished_gesture(Document& document);

/// The rows of one file, for one frame.
class KeyRows {
 public:
  KeyRows(Session& session, std::filesystem::path file);

  const Draft& draft() const { return *draft_; }

  void show_params();
  /// The top-level keys, other than the params, the emitters and the view.
  void show_effect_keys();
  void show_view_keys();
  /// In sections. One that is folded shows only the keys that are set.
  void show_emitter(size_t index);

 private:
  void show_section(std::span<const KeyInfo> keys, const KeyPath& table);
  void show_key(const KeyInfo& key, const KeyPath& path, std::string_view label);
  void show_table(const KeyInfo& key, const KeyPath& path);
  void show_entries(const KeyInfo& key, const KeyPath& path);
  void show_add_button(const KeyInfo& key, const KeyPath& path);
  void show_value(const KeyInfo& key, const KeyPath& path);
  void show_param(const KeyInfo& key, const SceneEffect& effect);
  void show_menu(const KeyInfo& key, const KeyPath& path);
  void show_forms(const KeyInfo& key, const KeyPath& path);
  void show_params_to_follow(const KeyInfo& key, const KeyPath& path);
  bool edit(const KeyInfo& key, Setting& value);
  void set(const KeyPath& path, const Setting& value);

  Session& session_;
  std::filesystem::path file_;
  std::shared_ptr<const Draft> draft_;  // as it was when the frame began
  ImGuiStorage& panel_storage_;
  bool srgb_ = false;  // the numbers of its colours are not linear
};

}  // namespace polymote::viewer
