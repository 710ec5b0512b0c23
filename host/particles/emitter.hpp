// One emitter of a playing instance: its script, its particles, and its part in each phase of a step.
#pragma once

#include <optional>

#include "particles/births.hpp"
#include "particles/effect.hpp"
#include "particles/executor.hpp"
#include "particles/trails.hpp"

namespace polymote {

class Emitter {
 public:
  /// Loads the script and runs `setup`. Throws Error, as the phases do.
  Emitter(EmitterPlan& plan, std::span<double> params, uint64_t seed, const InstanceOptions& options);

  void tick(const Step& step);
  void advance(const Step& step);
  void give_birth(const Step& step);

  bool failed() const { return failed_; }
  void fail() { failed_ = true; }
  bool finished(double time) const {
    return particles_.size() == 0 && !births_.pending(time) && (!trails_ || trails_->empty());
  }
  void end_step(const Step& step) {
    if (trails_) trails_->record(particles_, step);
  }

  EmitterState state() const;
  std::vector<CallbackStatus> callbacks();
  std::string dump_ir() { return init_->dump_ir() + update_->dump_ir(); }

 private:
  using Slots = std::array<kernel::Bits, slot::count>;

  bool defines(Hook hook) { return script_ && script_->defines(static_cast<size_t>(hook)); }
  void call(Hook hook, Stream stream, const Step& step);
  void check_record(Hook hook, const EmitterRecord& before);
  Slots slots(const Step& step, Stream stream) const;
  void run(Executor& executor, Phase phase, size_t first_row, const Slots& slots);

  EmitterPlan& plan_;
  RandomKey<uint32_t> key_;
  Environment environment_;
  std::optional<Script> script_;
  bool ticks_ = false;
  EmitterRecord record_;
  Vector last_position_{};

  Births births_;
  Columns particles_;
  std::optional<Trails> trails_;
  Uniforms start_uniforms_;
  std::optional<Executor> init_;  // they wait for `setup`
  std::optional<Executor> update_;

  uint64_t next_id_ = 0;
  uint64_t dropped_ = 0;
  uint64_t lost_ = 0;
  bool failed_ = false;
};

}  // namespace polymote
