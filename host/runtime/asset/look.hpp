// How an effect is drawn. None of it affects the simulation.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/diagnostic.hpp"
#include "runtime/asset/curve.hpp"
#include "runtime/asset/trail_look.hpp"

namespace polymote {

inline constexpr size_t max_props = 32;
inline constexpr double max_pitch = 1.57;  // short of straight down, where "up" would have no meaning
inline constexpr double min_stage_extent = 1e-3;
inline constexpr double max_stage_extent = 1e6;

using Rgb = std::array<double, 3>;  // linear
using Point = std::array<double, 3>;

/// With `premultiplied`, neither an image file's colour nor the particle's is multiplied by its alpha.
enum class Blend : uint8_t { alpha, additive, premultiplied };
enum class Align : uint8_t { camera, velocity, flat, beam };
enum class Sort : uint8_t { none, depth, birth };

/// A texture that is a grid of frames, in reading order.
struct Flipbook {
  uint32_t columns = 1;
  uint32_t rows = 1;
  uint32_t frames = 1;
  double rate = 0;         // frames a second
  bool over_life = false;  // it plays once in a particle's life
  bool blend = false;      // each frame fades into the next
};

/// An emitter's look.
struct Look {
  TextureSource texture = BuiltInTexture::dot;
  Location texture_where;
  std::optional<Flipbook> flipbook;
  std::filesystem::path shader;  // empty if there is none

  Blend blend = Blend::alpha;
  double soft = 0;  // it fades within this many metres of the stage
  Align align = Align::camera;
  double stretch = 0;  // seconds of travel that a sprite aligned to its velocity is drawn out over
  Sort sort = Sort::none;
  std::string sort_group;  // empty if it is sorted alone

  Curve size_over_life;
  Curve color_over_life;
  Curve alpha_over_life;

  std::optional<TrailLook> trail;
};

/// It looks at `target`, and circles it as the effect's time passes.
struct Camera {
  Point target{0, 1, 0};
  double distance = 8;
  double yaw = 0;             // about +Y; at 0 the camera is on the target's +Z side
  double pitch = 0.25;        // above the horizontal
  double orbit = 0.2;         // added to the yaw each second
  double fov = 0.7;           // from the bottom of the picture to the top
  bool orthographic = false;  // everything is as large as it would be at the target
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
  Point position{};          // the centre of its base
  Point size{1, 1, 1};       // a cylinder's width and depth are its diameter
  Rgb color{0.3, 0.3, 0.3};  // above 1, it is a lamp, and is not shaded
};

/// The camera and the stage.
struct View {
  Camera camera;
  Rgb background{0.006, 0.007, 0.012};
  std::optional<Rgb> horizon;
  std::optional<Ground> ground;
  std::vector<Prop> props;
  double glow = 0;   // how strongly additive particles light the ground and the props
  double bloom = 0;  // the share of all light that is spread into a halo
};

}  // namespace polymote
