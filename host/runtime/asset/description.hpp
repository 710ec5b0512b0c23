// An effect as its file describes it, already checked.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/diagnostic.hpp"
#include "common/files/search_path.hpp"
#include "common/maths/vector.hpp"
#include "common/param_kind.hpp"
#include "common/tier.hpp"
#include "common/toml/range.hpp"
#include "runtime/asset/binding.hpp"
#include "runtime/asset/data/data.hpp"
#include "runtime/asset/look.hpp"

namespace polymote {

inline constexpr size_t max_capacity = 100'000'000;
inline constexpr size_t max_attributes = 64;
inline constexpr size_t max_children = 8;
/// Each adds code to the emitter's kernel.
inline constexpr size_t max_colliders = 32;
inline constexpr size_t max_neighbours = 256;
inline constexpr double max_rate = 1e9;
/// A larger drag would stop a particle no sooner, and could overflow a float32.
inline constexpr double max_drag = 1e12;

/// In a 2D effect, default lengths and the distance that counts as far are this many times what they are in metres.
inline constexpr double pixels_per_metre = 100;

/// The fields that every particle stores as float32, in the order of their columns.
inline constexpr std::array<std::string_view, 16> stored_fields{
    "x", "y", "z", "vx", "vy", "vz", "r", "g", "b", "a", "size", "aspect", "angle", "spin", "frame", "lifetime"};

/// The fields that only some emitters have: three angles, and then their rates. They are the last of its attributes.
inline constexpr std::array<std::string_view, 6> rotation_fields{"rx", "ry", "rz", "tumble_x", "tumble_y", "tumble_z"};

/// The other fields that a script sees.
inline constexpr std::array<std::string_view, 4> derived_fields{"alive", "age", "progress", "id"};

struct Burst {
  double at = 0;
  uint64_t count = 0;
  double every = endless;
};

/// Births in an emitter, spread along the path of each of another's particles.
struct ChildStream {
  std::string emitter;
  Location where;
  size_t target = 0;  // that emitter's index
  double per_metre = 0;
  double rate = 0;
};

/// Which particles `fx.neighbours` finds.
struct NeighbourSearch {
  double radius = 1;
  size_t max = 16;
  std::string of;  // the emitter that is searched
  Location where;
  size_t source = 0;  // that emitter's index
};

struct Attribute {
  std::string name;
  double value = 0;
};

struct Param {
  std::string name;
  double value = 0;
  double min = -endless;
  double max = endless;
};

enum class Space : uint8_t { world, local };

/// Where in the emitter's frame particles start. Discs and rings are horizontal, and images upright. In a 2D
/// effect, every shape lies in the XY plane.
struct Shape {
  enum class Type : uint8_t { point, sphere, box, disc, ring, line, mesh, image };

  bool reads_data() const { return type == Type::mesh || type == Type::image; }

  Type type = Type::point;
  double radius = 1;
  bool surface = false;  // of a sphere
  double width = 0;      // of a ring, half on each side of its radius
  Vector size{1, 1, 1};
  Vector from{-0.5, 0, 0};
  Vector to{0.5, 0, 0};
  size_t data = 0;  // the index of its entry
};

struct Attractor {
  enum class Type : uint8_t { point, vortex, turbulence };

  Type type = Type::point;
  double strength = 1;  // metres a second, each second
  Vector position{};
  Vector axis{0, 1, 0};  // of a vortex; of length 1
  double radius = 1;     // beyond it, the strength falls off
  double falloff = 0;    // as this power of the distance: 0, 1 or 2
  double scale = 1;      // of turbulence: the width of an eddy
  Vector scroll{};       // and the velocity at which the eddies drift
};

struct Collider {
  enum class Type : uint8_t { plane, sphere, box, heightfield, mesh };

  bool reads_data() const { return type == Type::heightfield || type == Type::mesh; }

  Type type = Type::plane;
  size_t data = 0;         // the index of a height field's image, or of a mesh
  Vector position{};       // a point of the plane, the centre, or the origin of the data
  Vector normal{0, 1, 0};  // of length 1
  double radius = 1;
  Vector size{1, 1, 1};
  double bounce = 0.5;
  double friction = 0;
};

struct EmitterDescription {
  /// Whether its rate of births may rise from 0 with a param.
  bool has_bound_rate() const { return bindings.has(BoundKey::rate) || bindings.has(BoundKey::per_metre); }
  bool has_collision_radius() const { return collision_radius > 0 || bindings.has(BoundKey::collision_radius); }
  bool has_collider(Collider::Type type) const { return std::ranges::count(colliders, type, &Collider::type) > 0; }
  /// Whether its particles are drawn in axes of their own, which the effect or a surface gives them at birth.
  bool has_axes() const { return look.align == Align::flat || look.align == Align::oriented; }
  /// A metre, or what stands for one, in its effect's units.
  double metre() const { return in_pixels ? pixels_per_metre : 1; }

  std::string name;
  Location where;
  std::filesystem::path script;  // empty for an emitter that is pure data
  Location script_where;
  Tier tier = Tier::automatic;
  bool in_pixels = false;  // as its effect is

  size_t capacity = 10'000;
  double rate = 0;
  double per_metre = 0;
  std::vector<Burst> bursts;
  double duration = endless;
  double delay = 0;

  Vector position{};
  Space space = Space::world;
  Shape shape;
  Vector velocity{};
  Vector velocity_spread{};
  Range speed;
  std::optional<Vector> direction;  // of `speed`, and of length 1; without one it is up, or a mesh's normal
  double cone = 0;
  Range lifetime{2, 2};
  Range size{0.1, 0.1};
  double aspect = 1;
  Range angle;
  Range spin;
  VectorRange rotation;
  VectorRange tumble;
  std::array<double, 4> color{1, 1, 1, 1};  // linear, with straight alpha
  std::vector<Attribute> attributes;
  std::optional<size_t> first_rotation;  // the attribute at which `rotation_fields` begin
  bool passes_on_rotation = false;       // some emitter of its effect inherits one of those
  std::vector<std::string> inherit;      // stored fields and attributes
  double inherit_velocity = 0;
  std::vector<ChildStream> children;
  std::optional<NeighbourSearch> neighbours;

  bool integrate = true;
  Vector gravity{};
  Vector wind{};
  double drag = 0;
  std::vector<Attractor> attractors;
  std::vector<Collider> colliders;
  double collision_radius = 0;

  Look look;

  SearchPath paths;   // for the helpers of its script and its shader
  Bindings bindings;  // a number above that follows a param is only a placeholder
};

struct EffectDescription {
  std::filesystem::path file;
  double steps_per_second = 60;
  Precision precision = Precision::exact;
  bool in_pixels = false;  // it is 2D, with Y down
  ColorSpace color_space = ColorSpace::linear;
  double prewarm = 0;
  std::vector<Param> params;  // with the components of `typed_params`
  std::vector<EmitterDescription> emitters;
  std::vector<TypedParam> typed_params;
  std::vector<DataEntry> data;
};

}  // namespace polymote
