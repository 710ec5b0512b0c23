#include "tools/viewer/ui/transport_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr float loop_strip_ems = 0.7F;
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

/// The scrubber keeps its length while the pointer holds it or a handle, or it would slide away under the pointer.
double scrubber_length(const Transport& transport) {
  float& length = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("length"));
  if (length == 0 || !ImGui::IsAnyItemActive()) length = static_cast<float>(transport.length());
  return length;
}

void show_scrubber(Transport& transport, double length) {
  constexpr double start = 0;
  double time = transport.destination().value_or(transport.time());
  const bool far = transport.destination() && time - transport.progress() > 1;
  const std::string format = far ? fmt::format("{:.1f} of %.2f s", transport.progress()) : "%.2f s";
  ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &length, format.c_str(),
                      ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  // In every frame that it is held, so that the effect waits there.
  if (ImGui::IsItemActive()) transport.seek(time);
}

/// The strip above the scrubber, in which each time lies over the middle of the scrubber's knob at that time.
class LoopStrip {
 public:
  LoopStrip(ImVec2 scrubber_low, ImVec2 scrubber_high, double length)
      : inset_(2 + ImGui::GetStyle().GrabMinSize / 2),
        left_(scrubber_low.x + inset_),
        width_(std::max(scrubber_high.x - inset_ - left_, 1.0F)),
        low_(scrubber_low.y - 1),
        length_(length) {}

  void show(Transport& transport) const {
    LoopRange range = transport.loop_range.value_or(LoopRange{0, length_});
    const ImU32 shade = transport.loop_range && transport.looping ? color::accent : color::muted;
    if (transport.loop_range) {
      ImGui::GetWindowDrawList()->AddRectFilled({x_of(range.start), low_ - ems(0.2F)}, {x_of(range.end), low_}, shade);
    }
    const double shortest = length_ / 200;
    const bool moved_start = show_handle("##loop_start", range.start, {0, range.end - shortest}, -1, shade);
    bool cleared = ImGui::IsItemHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    const bool moved_end = show_handle("##loop_end", range.end, {range.start + shortest, length_}, 1, shade);
    cleared |= ImGui::IsItemHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    if (moved_start || moved_end) {
      transport.loop_range = range;
      transport.looping = true;
      cleared |= range.start == 0 && range.end == length_;
    }
    if (cleared) transport.loop_range.reset();
  }

 private:
  float x_of(double time) const { return left_ + width_ * static_cast<float>(time / length_); }

  /// It is a flag that points out of the range, to this `side`. True if it is being dragged.
  bool show_handle(const char* id, double& time, LoopRange limits, float side, ImU32 shade) const {
    const float size = ems(loop_strip_ems);
    ImGui::SetCursorScreenPos({x_of(time) + (side < 0 ? -size : -2), low_ - size - 2});
    ImGui::InvisibleButton(id, {size + 2, size + 2});
    tooltip(fmt::format("The loop {} at {:.2f} s. Drag to change that, or right-click to loop the whole effect",
                        side < 0 ? "starts" : "ends", time));
    const bool dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1);
    if (dragged) {
      const double wanted = (ImGui::GetIO().MousePos.x - side * size / 2 - left_) / width_ * length_;
      time = std::max(std::min(wanted, limits.end), std::max(limits.start, 0.0));
      ImGui::SetTooltip("%.2f s", time);
    }
    const float x = x_of(time);
    ImGui::GetWindowDrawList()->AddTriangleFilled({x, low_}, {x, low_ - size}, {x + side * size, low_ - size},
                                                  ImGui::IsItemHovered() || dragged ? color::text : shade);
    return dragged;
  }

  float inset_;
  float left_;
  float width_;
  float low_;
  double length_;
};

void show_speed(Transport& transport) {
  if (!ImGui::BeginCombo("##speed", speed_text(transport.speed).c_str())) return tooltip("Speed");
  for (const double speed : speeds) {
    if (ImGui::Selectable(speed_text(speed).c_str(), speed == transport.speed)) transport.speed = speed;
  }
  ImGui::EndCombo();
}

}  // namespace

float show_transport_bar(Transport& transport, ImVec2 picture) {
  const float margin = ems(0.8F);
  ImGui::SetNextWindowPos({margin, picture.y - margin}, ImGuiCond_Always, {0, 1});
  const float headroom = ems(loop_strip_ems / 2);
  const bool two_rows = picture.x < ems(38);  // the scrubber would be too short beside the buttons
  const float height = headroom + ImGui::GetFrameHeight() + (two_rows ? ImGui::GetFrameHeightWithSpacing() : 0) +
                       2 * ImGui::GetStyle().WindowPadding.y;
  ImGui::SetNextWindowSize({picture.x - 2 * margin, height});
  ImGui::SetNextWindowBgAlpha(0.88F);
  ImGui::Begin("transport", nullptr, fixed_window | ImGuiWindowFlags_NoScrollbar);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + headroom);
  if (!two_rows) {
    show_buttons(transport);
    ImGui::SameLine();
  }
  ImGui::SetNextItemWidth(two_rows ? -FLT_MIN : -ems(10));
  const double length = scrubber_length(transport);
  show_scrubber(transport, length);
  const LoopStrip strip(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), length);
  if (two_rows) show_buttons(transport);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ems(5));
  show_speed(transport);
  ImGui::SameLine();
  ImGui::Checkbox("Loop", &transport.looping);
  tooltip(transport.loop_range ? "Repeat the range between the two flags"
                               : "Restart a second after the last particle has gone");
  strip.show(transport);
  ImGui::End();
  return picture.y - margin - height;
}

}  // namespace polymote::viewer
