// One thing that an effect file places in space: its outline, its handles, and what dragging a handle does to its keys.
#pragma once

#include <polymote/draft/editing.h>

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "common/maths/similarity.hpp"
#include "tools/scene/scene.hpp"
#include "tools/viewer/gizmos/projection.hpp"

namespace polymote::viewer {

/// In the world.
using Polyline = std::vector<Vector>;

struct Handle {
  enum class Kind : uint8_t {
    move,   // a point, across the view
    arrow,  // one number of a point, along its axis
    size,   // a length
    turn,   // the tip of a direction
  };

  Kind kind = Kind::move;
  size_t key = 0;  // among the gizmo's
  Vector at{};     // this and `along` are in the gizmo's space
  Vector along{};  // the move that adds 1 to the number, for an arrow or a size
  size_t number = 0;
};

/// It outlasts the effect that it was read from.
class Gizmo {
 public:
  /// It stays the same through reloads: the index of the instance, the kind, the name and the index in a list.
  using Id = std::tuple<size_t, uint32_t, std::string, size_t>;

  Gizmo(const pm_gizmo& read, const Scene& scene, size_t instance);

  const Id& id() const { return id_; }
  size_t effect() const { return effect_; }
  uint32_t kind() const { return read_.kind; }
  const std::string& name() const { return std::get<std::string>(id_); }
  size_t index() const { return read_.index; }
  /// Such as "sparks: plane collider".
  const std::string& title() const { return title_; }

  const pm_gizmo_key& key(size_t index) const { return read_.keys[index]; }
  void set_numbers(size_t key, const Vector& numbers) { std::ranges::copy(numbers, read_.keys[key].numbers); }
  /// Whether every number that the handle would change follows a param to which the scene gives a value of its own.
  bool is_fixed(const Handle& handle) const;
  bool is_flat() const { return read_.flat; }
  /// Whether the two are drawn alike.
  bool coincides_with(const Gizmo& other) const;

  Vector to_world(const Vector& point) const { return frame_.to_outer(point); }
  /// In its own space.
  Vector centre() const;

  std::vector<Polyline> outline(const Projection& projection, bool detailed) const;
  /// The first moves its position. `reach` is the length of an arrow, in pixels.
  std::vector<Handle> handles(const Projection& projection, double reach) const;
  /// The key's numbers once the handle has been dragged, rounded to about what a pixel resolves. `one_axis` keeps a
  /// move to the axis that it is most nearly along.
  Vector dragged(const Handle& handle, const Projection& projection, Pixel from, Pixel to, bool one_axis) const;

 private:
  std::optional<size_t> key_named(std::string_view name) const;
  Vector numbers_of(std::string_view name) const;
  Vector own_direction(const Vector& in_world) const { return normalised(frame_.vector_to_inner(in_world)); }
  double pixel_length(const Projection& projection) const;
  Vector circle_normal() const;
  void add_sphere(std::vector<Polyline>& lines, const Projection& projection, double radius, bool detailed) const;
  void add_plane(std::vector<Polyline>& lines, double pixel, bool detailed) const;
  void add_height_field(std::vector<Polyline>& lines, bool detailed) const;
  double limited_size(size_t key, double size, double step) const;

  pm_gizmo read_;  // without its name
  Id id_;
  size_t effect_;
  std::string_view type_;
  std::string title_;
  Similarity frame_;
  std::array<std::array<bool, 3>, 3> fixed_{};  // by key and number
};

/// Those of the scene's first instances, up to a limit.
std::vector<Gizmo> gizmos_of(const Scene& scene);

}  // namespace polymote::viewer
