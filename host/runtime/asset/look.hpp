// How an effect is drawn. None of it affects the simulation.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/diagnostic.hpp"
#include "runtime/asset/curve.hpp"
#include "runtime/asset/ribbon_look.hpp"

namespace polymote {

/// With `premultiplied`, neither an image file's colour nor the particle's is multiplied by its alpha.
enum class Blend : uint8_t { alpha, additive, premultiplied, opaque, multiply, screen, subtract, distort };
enum class Align : uint8_t { camera, velocity, flat, beam, oriented };
enum class Sort : uint8_t { none, depth, birth, reverse_birth };
enum class Filter : uint8_t { linear, nearest };
/// What an effect's colours are, and so what is multiplied, interpolated and blended.
enum class ColorSpace : uint8_t { linear, srgb };

struct Model;

/// One more picture for a shader.
struct NamedTexture {
  std::string name;
  TextureSource source;
  Location where;
  bool is_color = true;  // if not, a file's numbers are taken as they are stored
};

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
  Filter filter = Filter::linear;
  std::filesystem::path shader;  // empty if there is none
  std::vector<NamedTexture> textures;

  std::shared_ptr<const Model> mesh;  // in place of sprites
  double mesh_radius = 0;             // how far it reaches from its particle, at a size of 1
  Location mesh_where;
  bool has_own_texture = false;  // so a mesh does not use its file's
  bool lit = false;

  ColorSpace color_space = ColorSpace::linear;  // its effect's
  Blend blend = Blend::alpha;
  double distortion = 0.03;  // the most that `distort` moves the picture, as a fraction of the particle's size
  double soft = 0;           // it fades within this many metres of the stage
  Align align = Align::camera;
  double stretch = 0;                     // seconds of travel that a sprite aligned to its velocity is drawn out over
  std::array<double, 2> pivot{0.5, 0.5};  // the point of the texture that is at the particle, from its top left
  double depth_bias = 0;                  // metres towards the camera
  Sort sort = Sort::none;
  std::string sort_group;  // empty if it is sorted alone

  Curve size_over_life;
  Curve color_over_life;
  Curve alpha_over_life;

  std::optional<TrailLook> trail;
  BeamLook beam;
};

}  // namespace polymote
