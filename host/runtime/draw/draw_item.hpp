// One emitter of one instance, at the moment that a frame shows.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x3.hpp>

#include "common/camera/viewpoint.hpp"
#include "common/maths/similarity.hpp"
#include "runtime/sim/instance.hpp"
#include "runtime/sim/rows/trails.hpp"

namespace polymote::drawing {

struct LoadedLook;

/// How many times over an emitter may cover the picture. Thousands of sprites that each fill it would keep a software
/// rasteriser busy for minutes, and make a GPU's watchdog reset it.
inline constexpr int max_overdraw = 256;

/// The most triangles of meshes in a frame, for the same reason.
inline constexpr size_t max_frame_triangles = 20'000'000;

/// The limit on a colour's red, green and blue.
inline constexpr float brightest = 1e4;

/// Up to this many seconds, a shader's float32 resolves a millisecond.
inline constexpr double shader_time_limit = 16384;

/// It is 2,260 times 2π to within 0.0013, and a multiple of 200. So `sin(k * time)` is continuous across a wrap if k is
/// a multiple of 0.05, and `fract(k * time)` if k is a multiple of 0.005.
inline constexpr double shader_time_period = 14200;

/// Takes whole periods from a time that has reached the limit. That leaves at least 2,184 s, so a shader that fades in
/// does not start again. records.comp does the same.
inline double wrap_for_shader(double seconds) {
  if (seconds < shader_time_limit) return seconds;
  return seconds - shader_time_period * (std::floor((seconds - shader_time_limit) / shader_time_period) + 1);
}

/// Whether it does more than translate.
inline bool turns_or_scales(const Similarity& frame) {
  return frame.pose.rotation != no_rotation || frame.scale != 1 || frame.mirrored;
}

inline glm::mat4x3 to_matrix(const Similarity& frame) {
  const auto [x, y, z, w] = frame.pose.rotation;
  glm::mat4x3 matrix(glm::mat3_cast(glm::dquat(w, x, y, z)) * frame.scale);
  if (frame.mirrored) matrix[0] = -matrix[0];
  matrix[3] = to_vec3(frame.pose.position);
  return matrix;
}

/// An instance's tint as it multiplies a colour of this look. Its alpha fades premultiplied light too.
inline glm::vec4 tint_for(const Look& look, glm::vec4 tint) {
  if (look.color_space == ColorSpace::srgb)
    tint = glm::mix(tint, glm::convertLinearToSRGB(tint, 2.4F), glm::lessThan(tint, glm::vec4(1, 1, 1, 0)));
  return look.blend == Blend::premultiplied ? glm::vec4(glm::vec3(tint) * std::min(tint.a, 1.0F), tint.a) : tint;
}

/// When a frame shows an instance.
struct Moment {
  /// `alpha` is how far through its last step the instance is shown.
  Moment(const Instance& instance, double alpha)
      : step(1 / instance.description().steps_per_second), lag((1 - alpha) * step), time(instance.time() - lag) {}

  double step;  // in seconds
  double lag;   // how long before the end of the last step the moment is
  double time;  // the moment, on the clock of birth times
};

/// The members that ordering reads come first, in one cache line.
struct alignas(64) DrawItem {
  /// `to_world` takes the rows to the world, and the records will be relative to `origin`.
  DrawItem(LoadedLook& resources, const EmitterDescription& emitter, const Instance& playing, uint32_t its_owner,
           const Moment& when, const glm::vec4& instance_tint, const ParticleBuffer& buffer, const Trails* its_trails,
           const Similarity& to_world, const Vector& origin)
      : loaded(resources),
        particles(buffer),
        trails(its_trails != nullptr && !its_trails->empty() ? its_trails : nullptr),
        owner(its_owner),
        count(static_cast<uint32_t>(buffer.size())),
        tinted(instance_tint != glm::vec4(1)),
        scaled(to_world.scale != 1),
        description(emitter),
        instance(playing),
        moment(when),
        tint(tinted ? tint_for(emitter.look, instance_tint) : instance_tint),
        frame{{to_world.pose.position - origin, to_world.pose.rotation}, to_world.scale, to_world.mirrored} {}

  const Look& look() const { return description.look; }
  /// How wide a particle is at a size of 1.
  float breadth() const { return look().mesh ? static_cast<float>(2 * look().mesh_radius) : 1; }
  /// `p.time` in a user's shader.
  float shader_time() const {
    return static_cast<float>(wrap_for_shader(std::max(instance.played() - moment.lag, 0.0)));
  }

  LoadedLook& loaded;
  const ParticleBuffer& particles;
  const GpuParticles* gpu = nullptr;  // null unless the particles are to be drawn from there
  const Trails* trails;               // null unless there are some to draw
  uint32_t owner;  // the same in all the plays of one of the game's instances; they count from 0, in drawing order
  uint32_t count;  // of `particles`
  bool tinted;
  bool scaled;

  // The builder of the draw list sets these.
  bool tinted_by_shader = false;  // so the records of its sprites or its beam are not
  uint8_t part = 0;               // of its state's material
  uint32_t state = 0;             // among the draw states of its sort group
  uint32_t style = 0;             // among the list's
  uint32_t first_param = 0;       // among the frame's shader params
  uint32_t rows = 0;              // that get sprites

  uint32_t alive = count;  // on the GPU too
  const EmitterDescription& description;
  const Instance& instance;
  Moment moment;
  glm::vec4 tint;    // from `tint_for`
  Similarity frame;  // from the stored positions to the records'
};

}  // namespace polymote::drawing
