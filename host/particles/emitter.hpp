// One emitter of a playing instance: its script, its particles, and its part in each phase of a step.
#pragma once

#include <memory>
#include <optional>

#include "base/stopwatch.hpp"
#include "particles/births.hpp"
#include "particles/collisions.hpp"
#include "particles/effect.hpp"
#include "particles/emitter_record.hpp"
#include "particles/emitter_script.hpp"
#include "particles/graveyard.hpp"
#include "particles/trails.hpp"

namespace polymote {

class Emitter {
 public:
  /// What the emitters of an instance share. The params and the events outlive them.
  struct Household {
    std::span<const double> params;
    EventLog& events;
    uint64_t seed;
    const InstanceOptions& options;
    double time;
  };

  /// Loads the script and runs `setup`, unless it can have its predecessor's. Throws Error, as the phases do.
  Emitter(EmitterPlan& plan, const Household& household, const Succession<Emitter>* succession = nullptr);

  // The phases of a step, in order. The poses are the effect's, at the step's two ends.
  void tick(const Step& step, const Pose& from, const Pose& to);
  void advance();
  void give_birth();
  void mourn();
  void expect(const Brood& brood) { broods_.push_back(brood); }
  void bear_children();
  void end_step();

  void clear();
  void compile_ahead();

  Births& births() { return births_; }
  Requests& requests() { return requests_; }

  bool failed() const { return failed_; }
  void fail();
  bool finished(double time) const;

  EmitterState state() const;
  std::vector<CallbackStatus> callbacks();
  std::string dump_ir();
  void list_files(FileSet& files) const;

 private:
  bool defines(Hook hook) { return script_ && script_->script.defines(static_cast<size_t>(hook)); }
  void load_script();
  void call(Hook hook, Stream stream);
  void reserve();
  void make_executors(const Obstacles* obstacles);
  std::vector<Executor*> executors();

  // In succession.cpp.
  bool can_lend_script(const EmitterPlan& plan, std::span<const double> params, const FileSet& changed) const;
  void borrow_script(const Emitter& earlier);
  void carry_on_from(const Emitter& earlier, double time);

  Stopwatch time(Hook hook) { return Stopwatch(timed_ ? &seconds_[static_cast<size_t>(hook)] : nullptr); }
  double dense(double rate) const { return std::min(rate * density_, max_rate); }
  size_t room() const { return std::max(capacity_, particles_.size()) - particles_.size(); }
  Rows admit(uint64_t births);
  void set_start_values(Rows rows);
  void initialise(Rows rows, const Slots& slots, const Pass* placing);
  void move(Phase phase, size_t first_row);
  void remove_flagged(size_t first_row);
  void count_as_lost(size_t row);

  EmitterPlan& plan_;
  std::span<const double> params_;
  double density_;
  EmitterRecord record_;
  EmitterRecord set_up_;  // as `setup` left it
  Journey journey_;
  Requests requests_;
  std::shared_ptr<EmitterScript> script_;
  bool ticks_ = false;

  Births births_;
  std::vector<Brood> broods_;
  Columns particles_;
  std::optional<Trails> trails_;

  // These wait for `setup`.
  size_t capacity_ = 0;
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
  size_t first_unfinished_ = SIZE_MAX;  // of the rows, while newborns are being initialised
  bool timed_;
  std::array<double, hook_names.size()> seconds_{};
};

}  // namespace polymote
