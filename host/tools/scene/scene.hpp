// A playing scene: objects, their behaviours and their effects, stepped together.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/file_system.hpp"
#include "tools/client/instance_view.hpp"
#include "tools/scene/description.hpp"
#include "tools/scene/input/keyboard.hpp"
#include "tools/scene/physics/body.hpp"

namespace polymote {

class Behaviour;
class Scene;
struct Object;

struct SceneOptions {
  uint64_t seed = 0;
  std::vector<KeyChange> keys;  // to replay, in the order of time
  bool timed = false;           // keeps the seconds of each callback, and of the behaviours
  double density = 1;           // multiplies rates, bursts and capacities
  bool prewarm = true;
  bool warm_up = false;          // as a game's load does. It runs the scripts unseen, which a user may notice
  std::filesystem::path game;    // a script that stands in for the game's functions, if it is not empty
  bool merge_instances = false;  // see pm_tool_load_desc
};

/// The scene that a new one replaces. Effects are matched by file, and objects and their instances by name.
struct Predecessor {
  const Scene* scene = nullptr;
  bool reread = false;   // otherwise the files are the predecessor's, as it read them
  bool restart = false;  // otherwise its clock, bodies, particles and unchanged scripts carry on
  bool twin = false;     // for Scene::twin
};

/// What a script sent with `fx.event`.
struct SceneEvent {
  std::string_view name;
  std::string emitter;
  Vector position{};
  double value = 0;
};

using EventCounts = std::map<std::string, uint64_t, std::less<>>;

/// Of the numbers that the events of one name have carried.
struct EventValues {
  double last = 0;
  double sum = 0;
};

/// An effect that is playing, and where. Both names are empty for a lone effect.
struct SceneInstance : InstanceView {
  /// "tank/exhaust/smoke", or in a lone effect "smoke".
  std::string path_of(std::string_view emitter) const;

  size_t effect = 0;  // an index into SceneDescription::effects
  std::string_view object;
  std::string_view name;
  const Attachment* attachment = nullptr;  // null for a lone effect
  std::vector<SceneEvent> events;          // of the last step
};

/// What a behaviour has asked of one of its effects' schedules.
struct EffectRequest {
  enum class Kind : uint8_t { play, stop, burst };

  Kind kind;
  const Object* object;
  size_t attachment;
  const char* emitter = nullptr;  // these two are a burst's; the name belongs to the scene's description
  uint64_t count = 0;
};

struct Object {
  const ObjectDescription& description;
  Body body;
  std::vector<Attachment> starts;         // its attachments, with what its behaviour's `start` has set
  std::vector<pm_instance_id> instances;  // of those; empty until `start` has run
  std::string_view language;              // empty without a behaviour
  bool stopped = false;                   // its behaviour failed
  std::shared_ptr<Behaviour> behaviour;   // last, since a script's finalisers may use the rest
};

/// Several scenes may share a client, which outlives them.
class Scene {
 public:
  /// Loads the effects and the behaviours, and runs each `start`. Throws Error, and leaves the predecessor as it was.
  /// An error in a behaviour is thrown only by a scene that carries on from another.
  Scene(Client& client, SceneDescription description, SceneOptions options = {}, Predecessor predecessor = {});
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  /// The same scene at its start, with the keys so far to replay. It shares the loaded effects, so nothing is read or
  /// compiled again. Before it steps, it needs its prewarm or a SavedScene. Throws Error.
  std::unique_ptr<Scene> twin() const;
  bool is_prewarming() const { return prewarming_; }
  void prewarm_step();
  /// Runs a step of the keys, the behaviours and the bodies, but not of the effects, which a SavedScene then replaces.
  void skip_step();

  /// A scene that carries on from another needs this before its first step. From then on, only destroy the other.
  void claim_behaviours();

  /// Runs one fixed step, and returns `!failed()`. Errors go to the client's `report`.
  bool step();
  /// Waits for the GPU's counts and errors, and returns the same.
  bool wait_for_gpu();
  /// Until the next step, frames show the instances this far through the last one, from 0 to 1.
  void set_alpha(double alpha) const;

  /// Requests are carried out in order, once all the behaviours have run. A play runs the effect's scripts, which must
  /// not happen inside another script.
  void request(const EffectRequest& request) { requests_.push_back(request); }
  /// What an instance is given for the density that its scene or its behaviour asks for.
  double density_for(double asked) const { return std::min(asked * options_.density, density_range.max); }

  /// Whether it took over the particles of another.
  bool carries_on() const { return carries_on_; }
  uint64_t steps() const { return steps_; }
  double time() const { return static_cast<double>(steps_) / description_.steps_per_second; }

  /// Whether every effect has finished, and no behaviour or controller is left to change anything.
  bool finished() const;
  /// Whether an error has stopped any emitter.
  bool failed() const { return failed_; }
  /// Whether an error has stopped any behaviour.
  bool any_stopped() const { return !faults_.empty(); }

  /// Spent so far in the behaviours' `update`, if SceneOptions::timed is set.
  double behaviour_seconds() const { return behaviour_seconds_; }

  Client& client() const { return client_; }
  const SceneDescription& description() const { return description_; }
  const std::deque<Object>& objects() const { return objects_; }
  /// In the order of SceneDescription::effects.
  std::span<const pm_effect_id> effects() const { return effects_->ids; }
  /// By object, then in the order of the file.
  std::span<const SceneInstance> instances() const { return instances_; }
  /// How often each has been sent since the first step.
  const EventCounts& event_counts() const { return event_counts_; }
  /// For the names that have had a value other than 0.
  const std::map<std::string, EventValues>& event_values() const { return event_values_; }
  /// Those that it names, and the helpers that its scripts have read.
  FileSet files() const;
  Keyboard& keyboard() { return keyboard_; }

  /// What to add to the camera's target, `alpha` of the way through the last step. It trails the followed object a
  /// little, so that stairs do not jolt the picture.
  Vector focus(double alpha) const { return previous_focus_ + (focus_ - previous_focus_) * alpha; }

 private:
  friend class SavedScene;

  /// Unloads the effects, also when the scene's constructor throws. Twins share it.
  struct LoadedEffects {
    ~LoadedEffects();

    pm_host* host = nullptr;
    std::vector<pm_effect_id> ids;
    const Solids* solids = nullptr;  // of the scene that is stepping
  };

  /// Removes the instances, whose effects may outlive them.
  struct PlayedInstances {
    ~PlayedInstances();

    pm_host* host;
    std::vector<pm_instance_id> ids;
  };

  static void sweep_solids(void* effects, const pm_tool_move* moves, pm_tool_contact* contacts, size_t count);

  void load_effect(const SceneEffect& effect, const Predecessor& predecessor);
  void add_objects(const Predecessor& predecessor);
  pm_instance_id play(const Attachment& attachment, const Object* object, pm_instance_id predecessor);
  void take_edits(pm_instance_id instance, const Attachment& now, const Attachment& before, const Scene& earlier);
  void start_behaviour(Object& object, const Object* before, const Predecessor& predecessor);
  void move_instances(const Object& object, bool at_once);
  void stop(Object& object, Diagnostic fault);
  void update_behaviours(double dt);
  void step_objects();
  void run_requests();
  void finish_prewarm();
  void step_instances();
  void move_focus(double dt);

  Client& client_;
  SceneDescription description_;
  SceneOptions options_;
  Keyboard keyboard_;
  Solids solids_;
  std::shared_ptr<LoadedEffects> effects_;
  std::vector<SceneInstance> instances_;
  PlayedInstances played_;
  bool prewarming_ = true;
  std::vector<EffectRequest> requests_;
  std::deque<Object> objects_;
  std::map<std::string, size_t> faults_;  // how many objects each has stopped
  FileSet linted_;                        // behaviours
  EventCounts event_counts_;
  std::map<std::string, EventValues> event_values_;
  uint64_t steps_ = 0;
  bool carries_on_ = false;
  bool failed_ = false;
  double behaviour_seconds_ = 0;
  Vector previous_focus_{};
  Vector focus_{};
};

}  // namespace polymote
