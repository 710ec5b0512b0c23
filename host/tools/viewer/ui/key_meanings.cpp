#include "tools/viewer/ui/key_meanings.hpp"

#include <algorithm>
#include <array>

namespace polymote::viewer {
namespace {

struct KeyMeaning {
  std::string_view table;  // the key of the table or the list that it is in
  std::string_view key;
  std::string_view words;
};

constexpr auto key_meanings = std::to_array<KeyMeaning>({
    {"", "units",
     "With pixels, the effect is 2D and Y points down. A change resets the camera, and converts no numbers"},
    {"", "steps_per_second", "The rate of the fixed time step"},
    {"", "precision", "Exact gives the same bits everywhere. Fast lets compiled code use float32"},
    {"", "prewarm", "Seconds to simulate before the first frame"},
    {"", "color_space", "With srgb, it blends and clips sRGB values, as 2D engines do"},
    {"", "paths", "More folders in which to look for helpers"},
    {"", "data", "Images, meshes, fields and rows, for scripts, shapes and colliders"},

    {"emitter", "name", "It also seeds the emitter's random numbers"},
    {"emitter", "from", "Another emitter to take keys from, as in library.toml#sparks"},
    {"emitter", "script", "A Lua, AngelScript or Python file with callbacks"},
    {"emitter", "tier", "How the emitter's code is run"},
    {"emitter", "capacity", "The most particles that can be alive"},
    {"emitter", "rate", "Births a second. For a one-shot, reset this and add a burst"},
    {"emitter", "per_metre", "Births for each metre that the emitter travels"},
    {"emitter", "bursts", "Many births at one moment"},
    {"emitter", "duration", "Seconds of emission"},
    {"emitter", "delay", "Seconds before the emission starts"},
    {"emitter", "children", "Streams of another emitter's particles, from each of these"},
    {"emitter", "position", "The emitter's place in its effect"},
    {"emitter", "space", "With local, particles move and turn with the emitter"},
    {"emitter", "shape", "The region in which particles are born"},
    {"emitter", "velocity", "The start velocity"},
    {"emitter", "velocity_spread", "Adds a random velocity on each axis, within ± half of this"},
    {"emitter", "speed", "Adds this speed, in a random direction within the cone"},
    {"emitter", "direction", "The middle of the cone"},
    {"emitter", "cone", "Radians from the direction. 3.14 covers every direction"},
    {"emitter", "lifetime", "Seconds that a particle lives"},
    {"emitter", "size", "The full width at birth. A negative size mirrors"},
    {"emitter", "angle", "A sprite's angle at birth, in radians"},
    {"emitter", "spin", "The rate of the angle, in radians a second"},
    {"emitter", "rotation", "Radians about X, Y and Z, for meshes and oriented sprites"},
    {"emitter", "tumble", "The rates of the rotation, in radians a second"},
    {"emitter", "color", "Red, green, blue and alpha at birth. A channel above 1 glows"},
    {"emitter", "attributes", "More fields for each particle, with their start values"},
    {"emitter", "inherit", "Fields that a child copies from its parent"},
    {"emitter", "inherit_velocity", "The fraction of the parent's or the emitter's velocity to add"},
    {"emitter", "gravity", "A constant acceleration. The Earth's is -9.8 in Y"},
    {"emitter", "wind", "The air's velocity. Wind needs drag"},
    {"emitter", "drag", "The rate, per second, at which the velocity approaches the wind's"},
    {"emitter", "attractors", "Force fields: points, vortices and turbulence"},
    {"emitter", "colliders", "Surfaces that particles bounce and rest on. The view's ground is not one"},
    {"emitter", "collision_radius", "How far a particle's centre keeps from every surface"},
    {"emitter", "neighbours", "Lets the script read each particle's nearest neighbours"},
    {"emitter", "integrate", "Whether the host moves and spins the particles"},
    {"emitter", "mesh", "Is drawn in place of each sprite"},
    {"emitter", "filter", "Nearest keeps pixel art crisp"},
    {"emitter", "flipbook", "Treats the texture as a grid of animation frames"},
    {"emitter", "shader", "A file with a GLSL function that colours the particles"},
    {"emitter", "textures", "More pictures for the shader"},
    {"emitter", "lit", "Whether the view's lights shade the particles"},
    {"emitter", "blend", "How a particle's colour combines with what is behind it"},
    {"emitter", "distortion", "How far the distort blend moves the picture, as a fraction of the size"},
    {"emitter", "soft", "A sprite fades out within this distance of a solid or the camera"},
    {"emitter", "align", "Which way a particle faces"},
    {"emitter", "stretch", "Lengthens a sprite by the distance that it travels in this many seconds"},
    {"emitter", "pivot", "The point of the sprite that is at its position, from its top left"},
    {"emitter", "depth_bias", "The depth test treats a particle as this much nearer"},
    {"emitter", "sort", "The drawing order"},
    {"emitter", "sort_group", "Emitters with the same group are sorted together"},
    {"emitter", "size_over_life", "Multiplies the size, from birth to death"},
    {"emitter", "color_over_life", "Multiplies the colour, from birth to death"},
    {"emitter", "alpha_over_life", "Multiplies the alpha, from birth to death"},
    {"emitter", "trail", "A ribbon behind each particle"},
    {"emitter", "beam", "Draws ribbons through the particles, in place of their sprites"},

    {"bursts", "at", "The time, in seconds"},
    {"bursts", "every", "Repeats the burst after this many seconds"},
    {"children", "rate", "Births a second, from each parent"},
    {"children", "per_metre", "Births for each metre that a parent travels"},
    {"shape", "surface", "Births only on the surface, and not inside"},
    {"attractors", "strength", "An acceleration. A negative one reverses the direction"},
    {"attractors", "radius", "The falloff starts at this distance"},
    {"attractors", "falloff", "The power of the distance by which the strength falls"},
    {"attractors", "scale", "The size of the eddies"},
    {"attractors", "scroll", "The velocity of the eddies"},
    {"colliders", "bounce", "The fraction of the speed into the surface that comes back"},
    {"colliders", "friction", "The fraction of the speed along the surface that a bounce takes"},
    {"neighbours", "max", "The most neighbours that a particle gets"},
    {"neighbours", "of", "The emitter whose particles are searched"},
    {"flipbook", "frames", "How many cells are in use"},
    {"flipbook", "rate", "Frames a second"},
    {"flipbook", "over_life", "Plays the frames once over a particle's life"},
    {"flipbook", "blend", "Fades each frame into the next"},
    {"trail", "length", "Seconds of the path to show"},
    {"trail", "width", "At the head, as a multiple of the particle's size"},
    {"trail", "taper", "How much it narrows towards the tail"},
    {"trail", "fade", "The fraction of the opacity that is lost by the tail"},
    {"trail", "color", "Multiplies the particle's colour, from the head to the tail"},
    {"beam", "by", "Particles with the same value of this attribute make one beam"},

    {"view", "background", "The colour of the sky"},
    {"view", "horizon", "The colour that the ground fades into"},
    {"view", "ground", "Scenery: particles pass through it, unless they have a collider"},
    {"view", "props", "Scenery: particles pass through them"},
    {"view", "lights", "For the ground, the props and lit particles, in place of daylight"},
    {"view", "glow", "How strongly additive particles light the scenery; try 0.3 to 3"},
    {"view", "bloom", "The fraction of all light that spreads into a halo"},
    {"camera", "target", "The point that the camera looks at"},
    {"camera", "yaw", "Radians about +Y"},
    {"camera", "pitch", "Radians above the horizontal"},
    {"camera", "orbit", "Radians a second that the camera circles"},
    {"camera", "fov", "The vertical field of view, in radians"},
    {"camera", "height", "How much of the effect's height is in the picture"},
    {"camera", "zoom", "The picture's pixels to one of the effect's"},
    {"ground", "paved", "Draws joints one metre apart"},
});

}  // namespace

std::string_view meaning_of(const KeyPath& path) {
  const auto outer = std::find_if(path.rbegin() + 1, path.rend(), [](const KeyStep& step) { return !step.is_index(); });
  const std::string_view table = outer != path.rend() ? outer->key : std::string_view();
  const auto* const found = std::ranges::find_if(
      key_meanings, [&](const KeyMeaning& one) { return one.table == table && one.key == path.back().key; });
  return found != key_meanings.end() ? found->words : std::string_view();
}

}  // namespace polymote::viewer
