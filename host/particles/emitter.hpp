// One emitter of a playing instance: its script, its schedule of births and its way through the world.
#pragma once

#include <memory>

#include "particles/births.hpp"
#include "particles/effect.hpp"
#include "particles/emitter_record.hpp"
#include "particles/emitter_script.hpp"
#include "particles/swarm.hpp"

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

  /// The first phase of a step. The poses are the effect's, at the step's two ends.
  void tick(const Step& step, const Pose& from, const Pose& to);
  void expect(const Brood& brood) { broods_.push_back(brood); }
  void bear_children();

  void clear();

  Swarm& swarm() { return *swarm_; }
  Births& births() { return births_; }
  Requests& requests() { return requests_; }

  bool failed() const { return failed_; }
  void fail();
  bool finished(double time) const;

  EmitterState state(Detail detail) const;
  std::vector<CallbackStatus> callbacks();
  void list_files(FileSet& files) const;

 private:
  bool defines(Hook hook) { return script_ && script_->script.defines(static_cast<size_t>(hook)); }
  void load_script();
  void call(Hook hook, Stream stream);
  void make_swarm(const InstanceOptions& options);

  // In succession.cpp.
  bool can_lend_script(const EmitterPlan& plan, std::span<const double> params, const FileSet& changed) const;
  void borrow_script(const Emitter& earlier);
  void carry_on_from(const Emitter& earlier, double time);

  double dense(double rate) const { return std::min(rate * density_, max_rate); }

  EmitterPlan& plan_;
  std::span<const double> params_;
  double density_;
  EmitterRecord record_;
  EmitterRecord set_up_;  // as `setup` left it
  Journey journey_;
  Requests requests_;
  std::shared_ptr<EmitterScript> script_;
  bool ticks_ = false;
  bool failed_ = false;

  Births births_;
  std::vector<Brood> broods_;
  Timesheet timesheet_;
  std::unique_ptr<Swarm> swarm_;  // it waits for `setup`
};

}  // namespace polymote
