// The [view] table of an effect or a scene: the camera and the stage that the tools show it with.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "common/maths/vector.hpp"
#include "tools/scene/mesh_prop.hpp"

namespace polymote {

class TableReader;

inline constexpr size_t max_props = 32;
inline constexpr double max_pitch = 1.57;  // short of straight down, where "up" would have no meaning
inline constexpr double min_stage_extent = 1e-3;
inline constexpr double max_stage_extent = 1e6;

using Rgb = std::array<double, 3>;  // linear

inline constexpr double min_zoom = 1.0 / 64;
inline constexpr double max_zoom = 64;

/// The camera of a 2D effect. It looks along +Z, with Y down.
struct PixelCamera {
  /// The picture's pixels to one of the effect's.
  double zoom_for(int picture_height) const;

  double zoom = 1;
  double height = 0;  // unless it is 0, the zoom is the greatest whole one that shows this much

  bool operator==(const PixelCamera&) const = default;
};

/// It looks at `target`, and circles it as the effect's time passes.
struct Camera {
  Vector target{0, 1, 0};
  double distance = 8;
  double yaw = 0;                     // about +Y; at 0 the camera is on the target's +Z side
  double pitch = 0.25;                // above the horizontal
  double orbit = 0.2;                 // added to the yaw each second
  double fov = 0.7;                   // from the bottom of the picture to the top
  bool orthographic = false;          // everything is as large as it would be at the target
  std::optional<PixelCamera> pixels;  // in place of all but the target

  bool operator==(const Camera&) const = default;
};

/// A level plane without end.
struct Ground {
  double height = 0;
  Rgb color{0.1, 0.1, 0.1};
  double reflection = 0;
  bool paved = true;
};

struct Prop {
  enum class Shape : uint8_t { box, cylinder };

  Shape shape = Shape::box;
  Vector position{};         // the centre of its base
  Vector size{1, 1, 1};      // a cylinder's width and depth are its diameter
  Rgb color{0.3, 0.3, 0.3};  // above 1, it is a lamp, and is not shaded
};

/// The camera and the stage.
struct View {
  Camera camera;
  Rgb background{0.006, 0.007, 0.012};
  std::optional<Rgb> horizon;
  std::optional<Ground> ground;
  std::vector<Prop> props;
  std::vector<MeshProp> mesh_props;
  std::optional<std::vector<pm_light>> lights;  // in place of the default daylight
  double glow = 0;   // how strongly additive particles light the ground, the props and lit particles
  double bloom = 0;  // the fraction of all light that is spread into a halo
};

/// These throw Error. The caller finishes the table.
View read_view(TableReader& view, const PropSource& source, bool in_pixels);
Rgb read_rgb(TableReader& table, std::string_view key, const Rgb& fallback);

}  // namespace polymote
