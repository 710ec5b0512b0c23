// An emitter's particles in the host's memory, where kernels and interpreters can share the work.
#pragma once

#include <memory>
#include <optional>

#include "particles/collisions.hpp"
#include "particles/graveyard.hpp"
#include "particles/swarm.hpp"
#include "particles/trails.hpp"

namespace polymote {

class CpuSwarm final : public Swarm {
 public:
  explicit CpuSwarm(const Setting& given);

  void advance() override;
  void give_birth(Births& births) override;
  void mourn() override;
  void bear_children(std::span<const Brood> broods) override;
  void end_step() override;

  void clear() override;
  void compile_ahead() override;
  void add_callbacks(std::vector<CallbackStatus>& statuses) override;
  std::string dump_ir() override;
  void carry_on_from(const Contents& earlier, const EmitterDescription& before) override;

  bool empty() const override;
  size_t count_for_tick() override { return particles_.size(); }
  Contents contents(Detail detail) const override;

 private:
  Workshop workshop() const { return {setting.plan, host_, setting.script, setting.requests}; }
  std::vector<Executor*> executors();
  size_t room() const { return std::max(setting.capacity, particles_.size()) - particles_.size(); }
  void set_start_values(Rows rows);
  void initialise(Rows rows, const Slots& slots, const Pass* placing);
  void move(Phase phase, size_t first_row);
  void remove_flagged(size_t first_row);

  HostPasses& host_;
  Columns particles_;
  Executor init_;
  Executor update_;
  std::optional<Trails> trails_;
  std::unique_ptr<Collisions> collisions_;  // null unless kernels defer contacts
  std::unique_ptr<Graveyard> graveyard_;    // null without `on_death`
  Uniforms uniforms_;
  size_t first_unfinished_ = SIZE_MAX;  // of the rows, while newborns are being initialised
};

}  // namespace polymote
