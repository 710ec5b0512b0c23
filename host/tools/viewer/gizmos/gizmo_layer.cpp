#include "tools/viewer/gizmos/gizmo_layer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "tools/viewer/gizmos/write_gizmo.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr float arrow_ems = 3.6F;
constexpr float grip_ems = 0.65F;  // how near the pointer must be
constexpr double least_drag = 3;   // pixels

/// By kind of gizmo, and by axis.
constexpr std::array gizmo_colors{IM_COL32(110, 200, 255, 255), IM_COL32(214, 150, 255, 255),
                                  IM_COL32(130, 226, 160, 255), IM_COL32(255, 214, 102, 255)};
constexpr std::array axis_colors{IM_COL32(244, 96, 96, 255), IM_COL32(140, 222, 84, 255), IM_COL32(92, 140, 255, 255)};
constexpr ImU32 edge_color = IM_COL32(10, 12, 16, 210);

ImU32 with_alpha(ImU32 color, uint32_t alpha) { return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT; }

ImVec2 to_imgui(Pixel pixel) { return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)}; }

Pixel pointer_pixel() { return {ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y}; }

/// A bold line has a dark edge, so that it shows over bright particles too.
void draw_lines(const std::vector<Polyline>& lines, const Projection& projection, ImU32 color, bool bold) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const float width = std::max(ImGui::GetFontSize() / 15, 1.0F);
  const auto stroke = [&](ImU32 shade, float thickness) {
    for (const Polyline& line : lines) {
      for (size_t point = 1; point < line.size(); ++point) {
        if (const auto ends = projection.to_picture(line[point - 1], line[point]))
          canvas.AddLine(to_imgui(ends->front()), to_imgui(ends->back()), shade, thickness);
      }
    }
  };
  if (bold) stroke(with_alpha(edge_color, 70), 3.5F * width);
  stroke(with_alpha(color, bold ? 235 : 105), (bold ? 1.5F : 1) * width);
}

}  // namespace

/// The selected gizmo's come first, and then the nearest.
std::vector<const GizmoLayer::Grip*> GizmoLayer::grips_at(Pixel pointer) const {
  const double reach = ems(grip_ems);
  std::vector<const Grip*> found;
  for (const Grip& grip : grips_) {
    if (glm::distance(grip.at, pointer) <= reach) found.push_back(&grip);
  }
  std::ranges::stable_sort(found, {}, [&](const Grip* grip) {
    return std::pair(gizmos_[grip->gizmo].id() != selected_, glm::distance(grip->at, pointer));
  });
  return found;
}

void GizmoLayer::take_pointer() {
  const ImGuiIO& io = ImGui::GetIO();
  if (drag_ && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (ImGui::IsMousePosValid()) continue_drag(*drag_, pointer_pixel());
  } else if (drag_) {
    if (drag_->moved) session_.document().end_gesture();
    if (!drag_->moved && drag_->was_selected) select_next_at(drag_->from);
    drag_.reset();
  } else if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.WantCaptureMouse && projection_) {
    const std::vector<const Grip*> found = grips_at(pointer_pixel());
    clicked_nothing_ = found.empty();
    if (found.empty()) return;
    const auto& [index, handle, at] = *found.front();
    const Gizmo& gizmo = gizmos_[index];
    drag_ = {gizmo,
             handle,
             *projection_,
             pointer_pixel(),
             std::to_array(gizmo.key(handle.key).numbers),
             selected_ == gizmo.id()};
    selected_ = gizmo.id();
  } else if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(clicked_nothing_, false)) {
    if (io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < least_drag * least_drag) selected_.reset();
  }
}

void GizmoLayer::continue_drag(Drag& drag, Pixel pointer) {
  if (drag.gizmo.is_fixed(drag.handle) || (!drag.moved && glm::distance(pointer, drag.from) < least_drag)) return;
  if (!std::exchange(drag.moved, true)) session_.document().begin_gesture();
  const Vector numbers = drag.gizmo.dragged(drag.handle, drag.projection, drag.from, pointer, ImGui::GetIO().KeyShift);
  if (numbers != drag.numbers) write_gizmo_key(session_, drag.gizmo, drag.handle.key, drag.numbers, numbers);
  drag.numbers = numbers;
}

/// Several gizmos often lie at one point, and each click takes the next.
void GizmoLayer::select_next_at(Pixel pointer) {
  std::vector<size_t> there;
  for (const Grip* grip : grips_at(pointer)) there.push_back(grip->gizmo);
  if (there.empty()) return;
  const size_t present = there.front();
  std::ranges::sort(there);
  const auto next = std::ranges::upper_bound(there, present);
  selected_ = gizmos_[next != there.end() ? *next : there.front()].id();
}

void GizmoLayer::hide() {
  grips_.clear();
  projection_.reset();
}

void GizmoLayer::find_grips(const Projection& projection) {
  grips_.clear();
  const double reach = ems(arrow_ems);
  for (size_t index = 0; index < gizmos_.size(); ++index) {
    const Gizmo& gizmo = gizmos_[index];
    std::vector<Handle> handles = gizmo.handles(projection, reach);
    if (gizmo.id() != selected_) handles.resize(1);
    for (const Handle& handle : handles) {
      if (const auto at = projection.to_picture(gizmo.to_world(handle.at))) grips_.push_back({index, handle, *at});
    }
  }
  // The selected gizmo's are drawn last, and its dot over its arrows.
  std::ranges::stable_sort(grips_, {}, [&](const Grip& grip) {
    return std::pair(gizmos_[grip.gizmo].id() == selected_, grip.handle.kind == Handle::Kind::move);
  });
}

void GizmoLayer::draw(const Projection& projection, Pixel picture) {
  projection_ = projection;
  gizmos_ = gizmos_of(session_.scene());
  // The scene may be some frames behind the drag.
  for (Gizmo& gizmo : gizmos_) {
    if (drag_ && gizmo.id() == drag_->gizmo.id()) gizmo.set_numbers(drag_->handle.key, drag_->numbers);
  }
  find_grips(projection);

  std::vector<const Grip*> hot;
  if (drag_) {
    const auto grip = std::ranges::find_if(grips_, [&](const Grip& one) {
      const Handle& held = drag_->handle;
      return gizmos_[one.gizmo].id() == drag_->gizmo.id() && one.handle.key == held.key &&
             one.handle.kind == held.kind && one.handle.number == held.number;
    });
    if (grip != grips_.end()) hot.push_back(&*grip);
  } else if (!ImGui::GetIO().WantCaptureMouse && !ImGui::IsAnyMouseDown()) {
    hot = grips_at(pointer_pixel());
  }

  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.PushClipRect({0, 0}, to_imgui(picture));
  for (auto gizmo = gizmos_.begin(); gizmo != gizmos_.end(); ++gizmo) {
    const bool bold = gizmo->id() == selected_ || (!hot.empty() && &gizmos_[hot.front()->gizmo] == &*gizmo);
    const auto hides_it = [&](const Gizmo& other) { return other.coincides_with(*gizmo); };
    if (!bold && std::any_of(gizmos_.begin(), gizmo, hides_it)) continue;
    draw_lines(gizmo->outline(projection, bold), projection, gizmo_colors.at(gizmo->kind()), bold);
  }
  for (const Grip& grip : grips_) draw_grip(grip, false);
  if (!hot.empty()) draw_grip(*hot.front(), true);
  canvas.PopClipRect();
  if (hot.empty()) return;
  const auto is_of_another = [&](const Grip* grip) { return grip->gizmo != hot.front()->gizmo; };
  draw_label(*hot.front(), static_cast<size_t>(std::ranges::count_if(hot, is_of_another)));
}

void GizmoLayer::draw_grip(const Grip& grip, bool hot) const {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const Gizmo& gizmo = gizmos_[grip.gizmo];
  const Handle::Kind kind = grip.handle.kind;
  const ImU32 own = kind == Handle::Kind::arrow ? axis_colors.at(grip.handle.number) : gizmo_colors.at(gizmo.kind());
  const ImU32 shade = gizmo.is_fixed(grip.handle) ? color::muted : hot ? IM_COL32_WHITE : own;
  const float radius = ImGui::GetFontSize() * (hot ? 0.4F : gizmo.id() == selected_ ? 0.33F : 0.22F);
  const ImVec2 at = to_imgui(grip.at);
  const Pixel centre = projection_.value().to_picture(gizmo.to_world(gizmo.centre())).value_or(grip.at);

  if (kind == Handle::Kind::arrow || kind == Handle::Kind::turn) {
    canvas.AddLine(to_imgui(centre), at, with_alpha(edge_color, 90), 0.75F * radius);
    canvas.AddLine(to_imgui(centre), at, shade, 0.4F * radius);
  }
  if (kind == Handle::Kind::arrow && centre != grip.at) {
    const Pixel ahead = glm::normalize(grip.at - centre) * static_cast<double>(radius);
    const Pixel side(-ahead.y, ahead.x);
    const std::array corners{to_imgui(grip.at + 1.4 * ahead), to_imgui(grip.at - ahead + side),
                             to_imgui(grip.at - ahead - side)};
    canvas.AddTriangle(corners[0], corners[1], corners[2], edge_color, 2);
    canvas.AddTriangleFilled(corners[0], corners[1], corners[2], shade);
  } else if (kind == Handle::Kind::size) {
    const float half = 0.85F * radius;
    canvas.AddRectFilled({at.x - half - 1, at.y - half - 1}, {at.x + half + 1, at.y + half + 1}, edge_color);
    canvas.AddRectFilled({at.x - half, at.y - half}, {at.x + half, at.y + half}, shade);
  } else {
    const bool diamond = gizmo.kind() == PM_GIZMO_PARAM;
    const float reach = diamond ? 1.9F * radius : radius;
    canvas.AddNgonFilled(at, reach + 1.3F, edge_color, diamond ? 4 : 16);
    canvas.AddNgonFilled(at, reach, shade, diamond ? 4 : 16);
  }
}

void GizmoLayer::draw_label(const Grip& grip, size_t others) const {
  const Gizmo& gizmo = gizmos_[grip.gizmo];
  const pm_gizmo_key& key = gizmo.key(grip.handle.key);
  const std::span numbers(key.numbers, gizmo.is_flat() ? std::min<size_t>(key.count, 2) : key.count);
  const bool is_param = gizmo.kind() == PM_GIZMO_PARAM;
  // Above the arrows, so that it hides no handle.
  const ImVec2 foot = to_imgui(grip.at - Pixel(0, ems(1.7F * arrow_ems)));
  ImGui::SetNextWindowPos({std::max(foot.x, ems(10)), std::max(foot.y, ems(6))}, ImGuiCond_Always, {0.5F, 1});
  ImGui::BeginTooltip();
  text(gizmo.title(), gizmo_colors.at(gizmo.kind()));
  text(fmt::format("{}{:.6g}", is_param ? "" : std::string(key.name) + "  ", fmt::join(numbers, ", ")));
  if (gizmo.is_fixed(grip.handle)) {
    text("Fixed by the scene's value for the param", color::muted);
  } else if (!is_param && std::ranges::max(key.params) >= 0) {
    text("It follows a param, which a drag changes", color::muted);
  }
  if (others > 0) text(fmt::format("{} more here; each click selects the next", others), color::muted);
  ImGui::EndTooltip();
}

std::optional<Pixel> GizmoLayer::place_of(std::string_view key, Handle::Kind kind, size_t number) const {
  std::optional<Pixel> place;
  for (const Grip& grip : grips_) {
    const Gizmo& gizmo = gizmos_[grip.gizmo];
    const bool matches =
        gizmo.key(grip.handle.key).name == key && grip.handle.kind == kind && grip.handle.number == number;
    if (matches && (!place || gizmo.id() == selected_)) place = grip.at;
  }
  return place;
}

}  // namespace polymote::viewer
