// A playing scene: objects, their behaviours and their effects, stepped together.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/sim/effect.hpp"
#include "tools/scene/attached.hpp"
#include "tools/scene/body.hpp"
#include "tools/scene/description.hpp"
#include "tools/scene/keyboard.hpp"

namespace polymote {

class Behaviour;

using TierOf = std::function<Tier(const EffectDescription&, const EmitterDescription&)>;

struct SceneOptions {
  Tier tier = Tier::automatic;  // of the effects; behaviours are always interpreted
  uint64_t seed = 0;
  bool interpolate = false;     // as in InstanceOptions
  std::vector<KeyChange> keys;  // to replay, in the order of time
  bool timed = false;           // as in InstanceOptions
  TierOf tier_of;               // in place of `tier`, if it is set
  double density = 1;           // as in InstanceOptions
};

struct Object {
  Object(const ObjectDescription& own, Solids& solids);
  ~Object();

  const ObjectDescription& description;
  Body body;
  std::vector<std::unique_ptr<AttachedEffect>> effects;
  std::string_view language;              // empty without a behaviour
  std::vector<std::string_view> defined;  // the callbacks that its behaviour has
  bool stopped = false;                   // its behaviour failed
  std::shared_ptr<Behaviour> behaviour;   // last, since a script's finalisers may use the rest
};

/// An effect that is playing, and where. Both names are empty for a lone effect.
struct Playing {
  Instance& instance;
  std::string_view object;
  std::string_view name;

  /// "tank/exhaust/smoke", or in a lone effect "smoke".
  std::string path_of(size_t emitter) const;
};

class Scene {
 public:
  /// Loads the effects and the behaviours, and runs each `start`. Throws Error, except for errors in behaviours.
  Scene(Runtime& runtime, SceneDescription description, SceneOptions options = {});
  /// Carries on from another: its objects and effects are matched by name. Throws Error, for a behaviour too. Call
  /// `claim_behaviours` before the first step, and from then on only destroy the other.
  Scene(Runtime& runtime, SceneDescription description, const SceneOptions& options,
        const ReloadSource<Scene>& succession);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  void claim_behaviours();

  /// Runs one fixed step. It returns false if an effect has failed. An error in a behaviour goes to the runtime's
  /// `report` and stops that behaviour alone.
  bool step();
  /// As Instance::wait_for_gpu, for all its effects.
  bool wait_for_gpu();

  uint64_t steps() const { return steps_; }
  double time() const { return static_cast<double>(steps_) / description_.steps_per_second; }

  /// Whether every effect has finished, and no behaviour or controller is left to change anything.
  bool finished() const;
  /// Whether an error has stopped any behaviour.
  bool any_stopped() const { return !faults_.empty(); }

  /// Spent so far in the behaviours' `update`, if SceneOptions::timed is set.
  double behaviour_seconds() const { return behaviour_seconds_; }

  const SceneDescription& description() const { return description_; }
  const std::deque<Object>& objects() const { return objects_; }
  /// By object, then in the order of the file.
  std::span<const Playing> effects() const { return playing_; }
  EventCounts event_counts() const;
  /// Adds the scripts and helpers that have been read.
  void list_files(FileSet& files) const;
  Keyboard& keyboard() { return keyboard_; }

  /// What to add to the camera's target, `share` of the way through the last step. It trails the followed object a
  /// little, so that stairs do not jolt the picture.
  Vector focus(double share) const;

 private:
  void load_effects(const SceneOptions& options);
  InstanceOptions instance_options(const SceneOptions& options) const;
  void play_lone_effect(const SceneOptions& options);
  void attach(Object& object, const Attachment& attachment, const SceneOptions& options);
  void start_behaviour(Object& object, uint64_t seed, bool resuming);
  void reattach_effects(Object& object, const Object* before, const FileSet& changed, const SceneOptions& options);
  void renew_behaviour(Object& object, const Object* before, const FileSet& changed, uint64_t seed);
  const Vector& followed_position() const { return objects_[description_.follow.value()].body.pose().position; }
  template <class Work>
  void guarded(Object& object, const Work& work);
  void stop(Object& object, Diagnostic fault);
  void update_behaviours(double dt);
  void move_focus(double dt);

  Runtime& runtime_;
  SceneDescription description_;
  Keyboard keyboard_;
  Solids solids_;
  std::deque<Effect> effects_;
  std::unique_ptr<Instance> lone_effect_;
  std::deque<Object> objects_;
  std::vector<Playing> playing_;
  std::map<std::string, size_t> faults_;  // how many objects each has stopped
  FileSet reviewed_;                      // behaviours whose slips have been warned of
  uint64_t steps_ = 0;
  bool timed_;
  double behaviour_seconds_ = 0;
  Vector earlier_focus_{};
  Vector focus_{};
};

}  // namespace polymote
