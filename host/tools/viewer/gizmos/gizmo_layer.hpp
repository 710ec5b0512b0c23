// Draws the gizmos over the picture, and lets the pointer select them and drag their handles.
#pragma once

#include <optional>
#include <vector>

#include "tools/session/session.hpp"
#include "tools/viewer/gizmos/gizmo.hpp"

namespace polymote::viewer {

/// Each gizmo has a dot and a faint outline. Only the one that is selected shows its other handles.
class GizmoLayer {
 public:
  explicit GizmoLayer(Session& session) : session_(session) {}

  /// Acts on what the last `draw` showed.
  void take_pointer();
  void draw(const Projection& projection, Pixel picture);
  /// In place of `draw`.
  void hide();

  bool is_dragging() const { return drag_.has_value(); }
  /// Where the last `draw` put a handle of the selected gizmo, or else of the first that has one for this key.
  std::optional<Pixel> place_of(std::string_view key, Handle::Kind kind, size_t number = 0) const;

 private:
  struct Grip {
    size_t gizmo;
    Handle handle;
    Pixel at;
  };

  /// The gizmo and the camera are as they were when it began.
  struct Drag {
    Gizmo gizmo;
    Handle handle;
    Projection projection;
    Pixel from;
    Vector numbers;
    bool was_selected;
    bool moved = false;
  };

  std::vector<const Grip*> grips_at(Pixel pointer) const;
  void continue_drag(Drag& drag, Pixel pointer);
  void select_next_at(Pixel pointer);
  void find_grips(const Projection& projection);
  void draw_grip(const Grip& grip, bool hot) const;
  void draw_label(const Grip& grip, size_t others) const;

  Session& session_;
  std::vector<Gizmo> gizmos_;
  std::vector<Grip> grips_;
  std::optional<Projection> projection_;
  std::optional<Gizmo::Id> selected_;
  std::optional<Drag> drag_;
  bool clicked_nothing_ = false;
};

}  // namespace polymote::viewer
