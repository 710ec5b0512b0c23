// One emitter of a playing instance: its script, its particles, and its part in each phase of a step.
#pragma once

#include <memory>
#include <optional>

#include "particles/births.hpp"
#include "particles/collisions.hpp"
#include "particles/effect.hpp"
#include "particles/emitter_record.hpp"
#include "particles/graveyard.hpp"
#include "particles/trails.hpp"

namespace polymote {

class Emitter {
 public:
  /// Loads the script and runs `setup`. Throws Error, as the phases do.
  Emitter(EmitterPlan& plan, std::span<double> params, EventLog& events, uint64_t seed, const InstanceOptions& options);

  // The phases of a step, in order. The poses are the effect's, at the step's two ends.
  void tick(const Step& step, const Pose& from, const Pose& to);
  void advance();
  void give_birth();
  void mourn();
  void expect(const Brood& brood) { broods_.push_back(brood); }
  void bear_children();
  void end_step();

  Births& births() { return births_; }
  Requests& requests() { return requests_; }

  bool failed() const { return failed_; }
  void fail() { failed_ = true; }
  bool finished(double time) const;

  EmitterState state() const;
  std::vector<CallbackStatus> callbacks();
  std::string dump_ir();

 private:
  bool defines(Hook hook) { return script_ && script_->defines(static_cast<size_t>(hook)); }
  void call(Hook hook, Stream stream);
  void reserve();
  void make_executors(const Obstacles* obstacles);
  std::vector<Executor*> executors();

  size_t room() const { return static_cast<size_t>(record_.capacity) - particles_.size(); }
  Rows admit(uint64_t births);
  void set_start_values(Rows rows);
  void initialise(Rows rows, const Slots& slots, const Pass* placing);
  void move(Phase phase, size_t first_row);
  void remove_flagged(size_t first_row);
  void count_as_lost(size_t row);

  EmitterPlan& plan_;
  EmitterRecord record_;
  Journey journey_;
  Requests requests_;
  Environment environment_;
  std::optional<Script> script_;
  bool ticks_ = false;

  Births births_;
  std::vector<Brood> broods_;
  Columns particles_;
  std::optional<Trails> trails_;

  // These wait for `setup`.
  HostPasses* host_ = nullptr;
  std::optional<Executor> init_;
  std::optional<Executor> update_;
  std::unique_ptr<Collisions> collisions_;  // null unless kernels defer contacts
  std::unique_ptr<Graveyard> graveyard_;    // null without `on_death`
  Uniforms uniforms_;

  uint64_t next_id_ = 0;
  uint64_t dropped_ = 0;
  uint64_t lost_ = 0;
  bool failed_ = false;
};

}  // namespace polymote
