// A scene as its file describes it, already checked.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/maths/pose.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

inline constexpr size_t max_objects = 10'000;
inline constexpr size_t max_parts = 256;       // of one object
inline constexpr size_t max_attachments = 64;  // of one object
inline constexpr size_t max_effects = 4096;    // attached in the whole scene
inline constexpr double world_extent = 1e6;    // no coordinate of an object is further from 0
inline constexpr double max_angle = 1e9;

/// A box that is drawn. Its pose, in its object's frame, is that of the centre of its base.
struct Part {
  Pose pose;
  Vector size{1, 1, 1};
  Rgb color{};
};

struct Attachment {
  std::string name;
  size_t effect = 0;  // an index into SceneDescription::effects
  Pose pose;          // in its object's frame
  bool playing = true;
};

struct ObjectDescription {
  std::string name;
  Pose pose;  // of the centre of the box's base
  Vector size{1, 1, 1};
  std::filesystem::path behaviour;  // empty if there is none
  Location behaviour_where;

  bool controller = false;
  double step_height = 0.3;
  bool solid = false;
  double bounce = 0.5;  // of the particles that hit it
  double friction = 0;

  std::vector<Part> parts;  // all that is drawn of it
  std::vector<Attachment> effects;
};

struct SceneDescription {
  std::filesystem::path file;
  double steps_per_second = 60;
  double gravity = 9.8;  // downwards, on controllers
  std::vector<ObjectDescription> objects;
  std::vector<EffectDescription> effects;  // one for each file, however often it is attached
  /// The file is an effect, not a scene: the only one of `effects` plays at the origin, attached to nothing.
  bool lone_effect = false;
  View view;
  std::optional<size_t> follow;  // the object from which the camera's target is measured
};

/// Its own file, and the effects, scripts, textures and shaders that it names.
std::vector<std::filesystem::path> named_files(const SceneDescription& scene);

/// Whether any emitter has `tier = "gpu"`.
bool names_the_gpu(const SceneDescription& scene);

/// A script that the scene names, and the object or emitter that it belongs to.
struct ScriptUse {
  const std::string& owner;
  std::filesystem::path& file;  // empty if the owner has no script
  const Location& where;
};

/// Of each object, then of each effect's emitters.
std::vector<ScriptUse> script_uses(SceneDescription& scene);

}  // namespace polymote
