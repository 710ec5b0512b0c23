// Works the real viewer as an author would, with the X server's own key and pointer events.
#pragma once

#include <gmock/gmock.h>
#include <imgui.h>

#include <functional>
#include <optional>
#include <variant>

#include "support/playground.hpp"
#include "tools/viewer/viewer.hpp"

namespace polymote::test {

inline constexpr unsigned control_mask = 4;  // X's

/// One of ImGui's windows, and the IDs that lead from it to a widget.
struct Widget {
  std::string window;  // empty for the menu that is open
  std::vector<std::variant<int, std::string>> path;
};

/// Of the first effect.
Widget param_slider(const std::string& name);
Widget setting_field(const std::string& key, int index = 0);
Widget emitter_menu(const std::string& name);

/// Nothing here waits for a fixed time: each action returns once the viewer has taken it in.
class ViewerFixture : public testing::Test {
 protected:
  /// Opens "effect.toml", with a small window and, if `paused`, after exactly one step.
  void open(const Playground::Files& files, bool paused = false);

  /// Runs frames until it holds. False if that takes a minute, or the window closes.
  bool until(const std::function<bool()>& condition);
  /// Runs frames until the viewer and ImGui have seen all that has been sent.
  void take_input();

  void resize(int width, int height);
  /// By X's names, as "F6" or "space". `modifiers` is X's mask.
  void tap(const char* key, unsigned modifiers = 0);
  /// All of them between two frames, as on a slow machine.
  void tap_all(const std::vector<std::string>& keys, unsigned modifiers = 0);
  /// Buttons are X's: 1 is left, 3 right and 4 the wheel's turn away.
  void drag(ImVec2 from, ImVec2 to, unsigned button = 1);
  /// With the left button, and with frames at each point.
  void drag_through(const std::vector<ImVec2>& points);
  /// `across` is 0 at its left edge, and 1 at its right.
  ImVec2 point_on(const Widget& widget, float across = 0.5F);
  /// Shows every key of these sections of the first emitter.
  void unfold(const std::vector<std::string>& sections);
  void click(const Widget& widget, float across = 0.5F);
  void choose(const Widget& menu, const std::string& item);
  void type_into(const Widget& field, std::string_view digits, const char* last_key = "Return");
  void drop(const std::filesystem::path& file);

  /// Of the whole window, by Shift+F12.
  render::Image screenshot();
  /// Whether the last frame drew these letters in a row.
  static testing::AssertionResult displays(std::string words);
  /// As the X server has it.
  static std::string title();
  static bool shows(const char* window);

  Scene& scene() { return viewer->session().scene(); }
  /// Of the first emitter.
  viewer::EmitterProfile& profile();
  double property(const std::string& key);
  std::vector<float> values(std::string_view field);

  Folder folder;
  std::string printed;
  std::optional<viewer::Viewer> viewer;
  bool closed = false;

 private:
  unsigned long time_ = 1000;
};

}  // namespace polymote::test
