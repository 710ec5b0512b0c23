#include "tools/viewer/ui/curve_widgets.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "common/toml/values.hpp"
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/ui/value_widgets.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr ImU32 canvas_shade = IM_COL32(18, 20, 25, 255);
constexpr ImU32 grid_shade = IM_COL32(45, 50, 61, 255);

struct CurvePoint {
  double at = 0;
  Setting value;
};

double even_place(size_t index, size_t count) {
  return static_cast<double>(index) / static_cast<double>(std::max<size_t>(count - 1, 1));
}

/// What the two editors share: the points, and the ways to select, move, add and remove them.
class PointEditor {
 public:
  PointEditor(const Setting& curve, float height_ems)
      : storage_(*ImGui::GetStateStorage()),
        is_placed_(curve.items.front().kind == Setting::Kind::table),
        corner_(ImGui::GetCursorScreenPos()),
        size_(ImGui::CalcItemWidth(), ems(height_ems)),
        margin_(ems(0.45F)) {
    for (const Setting& item : curve.items) {
      points.push_back(is_placed_ ? CurvePoint{member_of(item, "at")->value, *member_of(item, "value")}
                                  : CurvePoint{even_place(points.size(), curve.items.size()), item});
    }
    selected_ = std::min(static_cast<size_t>(storage_.GetInt(ImGui::GetID("selected"))), points.size() - 1);
  }

  /// Both are from 0 to 1, and `height` runs upwards.
  ImVec2 place(double at, double height) const {
    return {corner_.x + margin_ + static_cast<float>(at) * (size_.x - 2 * margin_),
            corner_.y + size_.y - margin_ - static_cast<float>(height) * (size_.y - 2 * margin_)};
  }
  double pointer_height() const { return (place(0, 0).y - ImGui::GetMousePos().y) / (size_.y - 2 * margin_); }
  CurvePoint& selected() { return points[selected_]; }
  ImU32 shade_of(const CurvePoint& point) const { return &point == &points[selected_] ? color::text : color::accent; }
  bool is_held() const { return is_held_; }
  bool is_dragged() const { return is_held_ && (is_new_ || ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)); }

  /// `between` gives the value of a new point from its neighbours, and how far it is from one to the other.
  void take_input(const std::function<double(const CurvePoint&)>& height_of,
                  const std::function<Setting(const Setting&, const Setting&, double)>& between) {
    size_t removed = SIZE_MAX;
    for (size_t index = 0; index < points.size(); ++index) {
      const ImVec2 centre = place(points[index].at, height_of(points[index]));
      ImGui::SetCursorScreenPos({centre.x - margin_, centre.y - margin_});
      ImGui::PushID(static_cast<int>(index));
      ImGui::InvisibleButton("##point", {2 * margin_, 2 * margin_});
      ImGui::PopID();
      if (ImGui::IsItemActive()) hold(index);
      if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && points.size() > 1) removed = index;
      tooltip("Drag to move it; right-click to remove it");
    }
    ImGui::SetCursorScreenPos(corner_);
    ImGui::InvisibleButton("##canvas", size_);
    if (ImGui::IsItemActivated()) add(between);
    if (ImGui::IsItemActive()) hold(selected_);
    is_new_ = ImGui::IsItemActivated();
    if (removed != SIZE_MAX) remove(removed);
    move_sideways();
    ImGui::GetWindowDrawList()->AddRectFilled(corner_, {corner_.x + size_.x, corner_.y + size_.y}, canvas_shade,
                                              ImGui::GetStyle().FrameRounding);
  }

  /// Starts the row of the selected point's numbers.
  void edit_place() {
    Setting at = number_value(rounded(selected().at, 4));
    ImGui::AlignTextToFramePadding();
    text("at", color::muted);
    ImGui::SameLine();
    ImGui::PushID("at");
    ImGui::SetNextItemWidth(ems(3.6F));
    if (edit_numbers(at, {zero_to_one})) move_to(at.value);
    ImGui::PopID();
    ImGui::SameLine();
  }

  bool finish(Setting& curve) {
    storage_.SetInt(ImGui::GetID("selected"), static_cast<int>(selected_));
    if (!changed) return false;
    for (size_t index = 0; index < points.size(); ++index)
      is_placed_ |= std::abs(points[index].at - even_place(index, points.size())) > 1e-9;
    const bool was_placed = curve.items.front().kind == Setting::Kind::table;
    curve = list_value({});
    for (const CurvePoint& point : points) {
      Setting& item = curve.items.emplace_back(is_placed_ ? Setting{} : point.value);
      if (!is_placed_) continue;
      set_member(item, "at", number_value(was_placed ? point.at : rounded(point.at, 4)));
      set_member(item, "value", point.value);
    }
    return true;
  }

  std::vector<CurvePoint> points;
  bool changed = false;

 private:
  double pointer_place() const {
    return std::clamp(std::round(100 * (ImGui::GetMousePos().x - place(0, 0).x) / (size_.x - 2 * margin_)) / 100.0, 0.0,
                      1.0);
  }

  void hold(size_t index) {
    selected_ = index;
    is_held_ = true;
  }

  void add(const std::function<Setting(const Setting&, const Setting&, double)>& between) {
    const double at = pointer_place();
    const auto next = std::ranges::upper_bound(points, at, {}, &CurvePoint::at);
    const CurvePoint& after = next != points.end() ? *next : points.back();
    const CurvePoint& before = next != points.begin() ? *(next - 1) : after;
    const double part = after.at > before.at ? (at - before.at) / (after.at - before.at) : 0;
    selected_ = static_cast<size_t>(next - points.begin());
    points.insert(next, {at, between(before.value, after.value, part)});
    changed = true;
  }

  void remove(size_t index) {
    points.erase(points.begin() + static_cast<std::ptrdiff_t>(index));
    selected_ = std::min(selected_, points.size() - 1);
    changed = true;
  }

  /// A drag that is nearly vertical leaves the point's place as it is.
  void move_sideways() {
    const ImGuiID loose = ImGui::GetID("loose");
    storage_.SetBool(loose, is_held_ && (storage_.GetBool(loose) || std::abs(ImGui::GetMouseDragDelta().x) > margin_));
    if (storage_.GetBool(loose)) move_to(pointer_place());
  }

  void move_to(double at) {
    selected().at = std::clamp(at, selected_ > 0 ? points[selected_ - 1].at : 0,
                               selected_ + 1 < points.size() ? points[selected_ + 1].at : 1);
    changed = true;
  }

  ImGuiStorage& storage_;
  bool is_placed_;  // written as { at, value }
  ImVec2 corner_;
  ImVec2 size_;
  float margin_;
  size_t selected_ = 0;
  bool is_held_ = false;
  bool is_new_ = false;
};

/// The values at the bottom and the top of a graph.
struct CurveScale {
  double height_of(double value) const { return std::clamp((value - bottom) / (top - bottom), 0.0, 1.0); }

  double bottom = 0;
  double top = 1;
};

/// It stays while a point is held, or the graph would slide under the pointer.
CurveScale scale_for(std::span<const CurvePoint> points, Limits limits) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID bottom = ImGui::GetID("bottom");
  const ImGuiID top = ImGui::GetID("top");
  if (storage.GetFloat(top) == 0 || !ImGui::IsAnyItemActive()) {
    const auto [least, most] =
        std::ranges::minmax(points, {}, [](const CurvePoint& point) { return point.value.value; });
    storage.SetFloat(bottom, static_cast<float>(1.5 * std::min(least.value.value, 0.0)));
    storage.SetFloat(top, static_cast<float>(std::min(1.5 * std::max(most.value.value, 1.0), limits.max)));
  }
  return {storage.GetFloat(bottom), storage.GetFloat(top)};
}

void draw_curve(const PointEditor& editor, CurveScale scale) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  for (const double at : {0.25, 0.5, 0.75}) canvas.AddLine(editor.place(at, 0), editor.place(at, 1), grid_shade);
  for (const double height : {scale.height_of(0), scale.height_of(1)})
    canvas.AddLine(editor.place(0, height), editor.place(1, height), grid_shade);
  const auto place = [&](double at, const CurvePoint& point) {
    return editor.place(at, scale.height_of(point.value.value));
  };
  ImVec2 pen = place(0, editor.points.front());
  const auto line_to = [&](ImVec2 end) {
    canvas.AddLine(std::exchange(pen, end), end, color::accent, std::max(ems(0.12F), 1.0F));
  };
  for (const CurvePoint& point : editor.points) line_to(place(point.at, point));
  line_to(place(1, editor.points.back()));
  for (const CurvePoint& point : editor.points)
    canvas.AddCircleFilled(place(point.at, point), ems(0.3F), editor.shade_of(point));
}

Channels mix_of(const Setting& from, const Setting& to, double part, bool srgb) {
  Channels color = color_of(from, srgb);
  for (size_t channel = 0; channel < color.size(); ++channel)
    color.at(channel) = std::lerp(color.at(channel), color_of(to, srgb).at(channel), part);
  return color;
}

void draw_gradient(const PointEditor& editor, bool srgb) {
  constexpr int slices = 12;  // ImGui blends sRGB values, and most effects blend linear ones
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  std::vector<CurvePoint> stops = editor.points;
  stops.insert(stops.begin(), {0, stops.front().value});
  stops.push_back({1, stops.back().value});
  for (size_t index = 1; index < stops.size(); ++index) {
    const CurvePoint& from = stops[index - 1];
    const CurvePoint& to = stops[index];
    for (int slice = 0; slice < slices; ++slice) {
      const double start = static_cast<double>(slice) / slices;
      const double end = static_cast<double>(slice + 1) / slices;
      const ImU32 left = shown(mix_of(from.value, to.value, start, srgb), srgb);
      const ImU32 right = shown(mix_of(from.value, to.value, end, srgb), srgb);
      canvas.AddRectFilledMultiColor(editor.place(std::lerp(from.at, to.at, start), 1),
                                     editor.place(std::lerp(from.at, to.at, end), 0.15), left, right, right, left);
    }
  }
  for (const CurvePoint& point : editor.points) {
    canvas.AddCircleFilled(editor.place(point.at, 0), ems(0.45F), editor.shade_of(point));
    canvas.AddCircleFilled(editor.place(point.at, 0), ems(0.3F),
                           shown(color_of(point.value, srgb), srgb) | IM_COL32_A_MASK);
  }
}

}  // namespace

bool edit_curve(Setting& curve, Limits limits) {
  PointEditor editor(curve, 5.4F);
  const CurveScale scale = scale_for(editor.points, limits);
  editor.take_input([&](const CurvePoint& point) { return scale.height_of(point.value.value); },
                    [](const Setting& from, const Setting& /*to*/, double /*part*/) { return from; });
  if (editor.is_dragged()) {
    const double unit = std::pow(10, std::floor(std::log10(scale.top - scale.bottom)) - 2);
    const double value = rounded(
        std::round(std::lerp(scale.bottom, scale.top, std::max(editor.pointer_height(), 0.0)) / unit) * unit, 6);
    editor.selected().value = number_value(std::clamp(value, limits.min, limits.max));
    editor.changed = true;
  }
  draw_curve(editor, scale);
  editor.edit_place();
  text("value", color::muted);
  ImGui::SameLine();
  ImGui::PushID("value");
  ImGui::SetNextItemWidth(ems(4.6F));
  editor.changed |= edit_numbers(editor.selected().value, {limits});
  ImGui::PopID();
  return editor.finish(curve);
}

bool edit_gradient(Setting& gradient, bool srgb) {
  // A trail's colour may be written as one colour.
  const bool is_one = gradient.items.empty() || gradient.items.front().kind == Setting::Kind::number;
  if (is_one) gradient = list_value({gradient});
  PointEditor editor(gradient, 2.6F);
  editor.take_input([](const CurvePoint& /*point*/) { return 0.0; },
                    [&](const Setting& from, const Setting& to, double part) {
                      return color_value(mix_of(from, to, part, srgb), from, srgb);
                    });
  draw_gradient(editor, srgb);
  editor.edit_place();
  ImGui::PushID("value");
  editor.changed |= edit_color(editor.selected().value, srgb);
  ImGui::PopID();
  if (!editor.finish(gradient)) return false;
  if (is_one && gradient.items.size() == 1 && gradient.items[0].kind != Setting::Kind::table)
    gradient = Setting(gradient.items[0]);
  return true;
}

}  // namespace polymote::viewer
