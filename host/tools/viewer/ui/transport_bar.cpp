#include "tools/viewer/ui/transport_bar.hpp"

#include <fmt/core.h>

#include <array>

#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr std::array speeds{0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0};

std::string speed_text(double speed) { return fmt::format("{}×", speed); }

void show_buttons(Transport& transport) {
  if (ImGui::Button(transport.paused ? "Play###pause" : "Pause###pause", {ems(4), 0}))
    transport.paused = !transport.paused;
  tooltip("F6");
  ImGui::SameLine();
  if (ImGui::Button("Step")) transport.step();
  tooltip("F7");
  ImGui::SameLine();
  if (ImGui::Button("Restart")) transport.restart();
  tooltip("F5");
}

void show_scrubber(Transport& transport) {
  constexpr double start = 0;
  const double length = transport.length();
  double time = transport.destination().value_or(transport.time());
  const bool far = time - transport.time() > 1;
  const std::string format = far ? fmt::format("{:.1f} of %.2f s", transport.time()) : "%.2f s";
  ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &length, format.c_str(),
                      ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  // In every frame that it is held, so that the effect waits there.
  if (ImGui::IsItemActive()) transport.seek(time);
}

void show_speed(Transport& transport) {
  if (!ImGui::BeginCombo("##speed", speed_text(transport.speed).c_str())) return tooltip("Speed");
  for (const double speed : speeds) {
    if (ImGui::Selectable(speed_text(speed).c_str(), speed == transport.speed)) transport.speed = speed;
  }
  ImGui::EndCombo();
}

}  // namespace

void show_transport_bar(Transport& transport, ImVec2 picture) {
  const float margin = ems(0.8F);
  ImGui::SetNextWindowPos({margin, picture.y - margin}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSize({picture.x - 2 * margin, ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y});
  ImGui::SetNextWindowBgAlpha(0.88F);
  ImGui::Begin("transport", nullptr, fixed_window | ImGuiWindowFlags_NoScrollbar);
  show_buttons(transport);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-ems(10));
  show_scrubber(transport);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ems(5));
  show_speed(transport);
  ImGui::SameLine();
  ImGui::Checkbox("Loop", &transport.looping);
  tooltip("Restart a second after the last particle has gone");
  ImGui::End();
}

}  // namespace polymote::viewer
