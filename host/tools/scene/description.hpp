// A scene as its file describes it, already checked. A tool may change it, and a Scene then plays it as changed.
#pragma once

#include <polymote/draft/tools.h>

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/diagnostic.hpp"
#include "common/maths/pose.hpp"
#include "common/param_kind.hpp"
#include "common/play_settings.hpp"
#include "common/tier.hpp"
#include "tools/scene/view.hpp"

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
  PlaySettings settings;
  std::map<std::string, double> params;  // in place of the effect's own values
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

using Numbers = std::vector<double>;

struct SceneParam {
  std::string name;
  double min = 0;
  double max = 0;
  double value = 0;
};

struct SceneEmitter {
  std::string name;
  Location where;
  std::filesystem::path script;  // empty if there is none; it may be changed to its twin in another language
  Location script_where;
  bool script_renamed = false;  // it has been changed to a file that is not a twin
  Tier tier = Tier::automatic;
  size_t capacity = 0;
  bool has_shader = false;
};

struct SceneEffect {
  std::filesystem::path file;
  Precision precision = Precision::exact;
  std::vector<SceneParam> params;  // with the components of `typed_params`
  std::vector<TypedParam> typed_params;
  std::vector<SceneEmitter> emitters;
  std::optional<std::string> text;  // in place of the file's bytes

  // Changing these changes nothing.
  std::vector<std::filesystem::path> files;  // its own, and the scripts, textures and shaders that it names
  pm_tool_schedule schedule{};
  double steps_per_second = 60;  // its own, which a scene overrules
  bool in_pixels = false;
};

struct SceneDescription {
  std::filesystem::path file;
  double steps_per_second = 60;
  double gravity = 9.8;  // downwards, on controllers
  std::vector<ObjectDescription> objects;
  std::vector<SceneEffect> effects;  // one for each file, however often it is attached
  /// The file is an effect, not a scene: the only one of `effects` plays at the origin, attached to nothing.
  bool lone_effect = false;
  View view;
  std::optional<size_t> follow;  // the object from which the camera's target is measured
};

/// Its own file, and the effects, scripts, textures and shaders that it names.
std::vector<std::filesystem::path> named_files(const SceneDescription& scene);

/// Whether any emitter has `tier = "gpu"`.
bool names_the_gpu(const SceneDescription& scene);
/// For every emitter.
void set_tier(SceneDescription& scene, Tier tier);

/// A script that the scene names, and the object or emitter that it belongs to.
struct ScriptUse {
  const std::string& owner;
  std::filesystem::path& file;  // empty if the owner has no script
  const Location& where;
  std::filesystem::path effect;  // empty for an object
};

/// Of each object, then of each effect's emitters.
std::vector<ScriptUse> script_uses(SceneDescription& scene);
/// The files of those that have one.
std::vector<std::filesystem::path> scripts_of(SceneDescription scene);

}  // namespace polymote
