// Polymote in a game: load effects, play them, advance them by real time, and read their particles.
//
//     polymote::Host host;
//     const polymote::EffectId sparks = host.load("sparks.toml");
//     host.play(sparks, {.transform = {.position = {0, 1, 0}}});
//     host.advance(seconds);  // each frame
//
// Metres, seconds and radians; right-handed, with Y up. Only Host's constructor throws. Any other call that fails gives
// false or nothing, changes nothing, and says why to `on_message` and in `last_error`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#define POLYMOTE_API __attribute__((visibility("default")))

namespace polymote {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A rotation. It need not have length 1.
struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
};

struct Transform {
  Vec3 position{};
  Quat rotation{};
};

/// It is safe to keep for ever: once what it names is gone, or in another host, using it is an error.
template <class Tag>
struct Handle {
  uint32_t slot = 0;
  uint64_t generation = 0;

  /// False if the call that gave it failed.
  explicit operator bool() const { return generation != 0; }
  bool operator==(const Handle&) const = default;
};

using EffectId = Handle<struct EffectTag>;
using InstanceId = Handle<struct InstanceTag>;

// ---- Messages ---------------------------------------------------------------------------------------------------

enum class ErrorCode : uint8_t {
  none,
  stale_handle,
  unknown_name,  // of a param, an emitter or a language
  bad_argument,
  bad_effect,  // a fault in its files, or in one of its scripts as it ran
  busy,        // the host was called from one of its own callbacks
  system,      // memory, threads or OpenGL
};

struct Message {
  enum class Kind : uint8_t { error, warning, note, print };

  Kind kind = Kind::error;
  ErrorCode code = ErrorCode::none;  // of an error
  std::string file{};                // empty if there is none
  uint32_t line = 0;                 // from 1; 0 if unknown
  std::string text{};
  std::string report{};  // for a log: all of that, the source line and the script's stack, and a line end
};

// ---- What a game can supply -------------------------------------------------------------------------------------

/// A particle's straight path through the world, in one step.
struct Sweep {
  Vec3 from{};
  Vec3 to{};
};

struct Hit {
  bool found = false;
  double fraction = 0;  // of the way from `from` to `to`
  Vec3 normal{};        // out of the surface
  double bounce = 0.5;  // these two are from 0 to 1
  double friction = 0;
};

/// Scripts call it as `game.name(...)`, in their language's way. An exception becomes an error in the script.
struct GameFunction {
  std::string name{};
  size_t arguments = 0;  // up to 16 of each
  size_t results = 0;
  std::function<void(std::span<const double> arguments, std::span<double> results)> call{};
};

/// Every callback is optional. All but `on_stuck` run inside a call to the host, on that thread, and cannot call it.
struct HostOptions {
  /// Errors, warnings, notes on what stayed interpreted, and what scripts print. Without it they go nowhere.
  std::function<void(const Message&)> on_message{};

  /// Reads effect files, scripts, helpers, textures and shaders in place of the disk. It gives nothing for a file that
  /// does not exist. A path is the one given to `load`, or that path's folder joined to a name that a file holds.
  std::function<std::optional<std::string>(const std::string& path)> read_file{};

  /// Fills `hits[i]` with the first surface that `sweeps[i]` enters, and leaves the others alone.
  std::function<void(std::span<const Sweep> sweeps, std::span<Hit> hits)> collide{};

  /// Calls `job(i)` for each i below `count`, on any threads, and returns when all are done.
  std::function<void(size_t count, const std::function<void(size_t)>& job)> parallel_for{};
  unsigned threads = 0;  // the most jobs at once; 0 is one for each core

  std::vector<GameFunction> functions{};  // up to 256

  std::vector<std::string> plugin_folders{};  // searched before the library's own
  bool allow_trusted = true;                  // false refuses Python and native code
  double time_limit = 2;                      // seconds for one call of a script
  /// A script is past its time limit and cannot be stopped, so the host may never return. It runs on another thread.
  std::function<void(const Message&)> on_stuck{};

  uint64_t seed = 0;          // each instance has this plus the number of plays before it
  double max_advance = 0.25;  // an `advance` by more seconds drops the rest
  bool interpolate = true;    // keeps each step's start, so that frames can be drawn between steps
};

// ---- Loading and playing ----------------------------------------------------------------------------------------

/// `automatic` goes by each emitter's `tier` in the effect file. An effect with emitters on the `gpu` needs a Renderer
/// to have been made for its host, and OpenGL 4.3 to be current in each call that concerns it, `advance` included.
enum class TierChoice : uint8_t { automatic, interpreted, vector, jit, gpu };

struct LoadOptions {
  std::string language{};  // for every emitter; empty means the one that the file names
  TierChoice tier = TierChoice::automatic;
  bool collide = true;  // whether particles in world space meet HostOptions::collide
};

struct PlayOptions {
  Transform transform{};
  std::vector<std::pair<std::string, double>> params{};
  std::optional<uint64_t> seed{};
  /// It stays until `remove`. Otherwise the `advance` in which it finishes removes it.
  bool keep = false;
};

// ---- Reading ----------------------------------------------------------------------------------------------------

/// What a script sent with `fx.event`.
struct EffectEvent {
  InstanceId instance{};
  std::string emitter{};
  std::string name{};
  Vec3 position{};  // in the world
};

struct Bounds {
  Vec3 min{};
  Vec3 max{};
};

struct EmitterStatistics {
  std::string name{};
  std::string language{};  // empty without a script
  size_t alive = 0;
  uint64_t born = 0;
  uint64_t dropped = 0;  // births that found it full
  bool failed = false;   // an error has stopped it, until its effect is reloaded
};

struct InstanceStatistics {
  double time = 0;  // simulated so far, without the prewarm
  bool paused = false;
  bool finished = false;  // no particle, trail or scheduled birth remains
  std::vector<EmitterStatistics> emitters{};
};

struct HostStatistics {
  size_t effects = 0;
  size_t instances = 0;
  size_t particles = 0;
  uint64_t kernels_compiled = 0;  // since the host was made
};

/// One emitter's particles at the end of its last step, in no fixed order. It points at the host's own memory, and
/// lasts until the next call that changes anything.
struct ParticleView {
  struct Column {
    std::string_view name{};
    std::span<const float> values{};
  };

  /// A field, such as "x" or "size", or an attribute. Empty if there is no such column.
  std::span<const float> column(std::string_view name) const {
    for (const Column& one : columns) {
      if (one.name == name) return one.values;
    }
    return {};
  }

  size_t size() const { return ids.size(); }

  std::vector<Column> columns{};
  std::span<const int64_t> ids{};
  std::span<const double> births{};  // a particle's age is `time` less this
  double time = 0;
  Transform to_world{};  // it does nothing unless the emitter's space is local
};

namespace api {
class World;
}

/// Owns effects and their instances. Any thread may use it, but only one at a time. Hosts are independent.
class POLYMOTE_API Host {
 public:
  /// Throws std::invalid_argument if an option is out of range. It starts no language until an effect needs it.
  explicit Host(HostOptions options = {});
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Reads an effect file or a bare script, and compiles it. To learn what to compile, it plays the effect unseen for a
  /// few steps, so its top-level code, `setup` and `tick` may call the game's functions now.
  EffectId load(const std::string& path, const LoadOptions& options = {});
  /// Reads its files again. Its instances keep their particles; if the files are broken, they play on as they were.
  bool reload(EffectId effect);
  /// Changes to the script's twin in this language, in all its instances, which keep their particles. An empty
  /// `emitter` means every one that has a script.
  bool swap_language(EffectId effect, std::string_view language, std::string_view emitter = {});
  /// Removes its instances too.
  bool unload(EffectId effect);

  InstanceId play(EffectId effect, const PlayOptions& options = {});
  /// It travels there during the next `advance`, and leaves an even stream of particles on the way.
  bool move(InstanceId instance, const Transform& transform);
  /// It is there at once, and leaves none.
  bool teleport(InstanceId instance, const Transform& transform);
  /// The value is kept within the param's `min` and `max`.
  bool set_param(InstanceId instance, std::string_view name, double value);
  /// Adds births at the start of the next step, even if it has been stopped.
  bool burst(InstanceId instance, std::string_view emitter, uint64_t count);
  bool pause(InstanceId instance, bool paused = true);
  /// Ends its scheduled births. The particles live out their lives.
  bool stop(InstanceId instance);
  /// Starts its schedule of births afresh, bursts included.
  bool restart(InstanceId instance);
  /// Removes its particles and trails, without `on_death`. Births go on.
  bool clear(InstanceId instance);
  bool remove(InstanceId instance);

  /// Runs the fixed steps that fall in these seconds of real time. False if a script failed: that stops its emitter,
  /// and everything else has advanced.
  bool advance(double seconds);

  /// Whether the handle is still good. Asking is never an error.
  bool has(EffectId effect) const;
  bool has(InstanceId instance) const;

  /// Those of the last `advance`: by instance in the order of play, and then in the order in which they were sent.
  std::span<const EffectEvent> events() const;
  /// A box in the world round all that it draws. Nothing, without an error, while that is nothing. This and `particles`
  /// wait for the GPU and read back what is on it. `statistics` never waits, and its counts from there may be late.
  std::optional<Bounds> bounds(InstanceId instance) const;
  std::optional<ParticleView> particles(InstanceId instance, std::string_view emitter) const;
  std::optional<InstanceStatistics> statistics(InstanceId instance) const;
  HostStatistics statistics() const;

  /// The first error of the last call that failed.
  const Message& last_error() const;

 private:
  friend class api::World;

  std::unique_ptr<api::World> world_;
};

}  // namespace polymote
